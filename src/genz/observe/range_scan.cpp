#include "genz/observe/range_scan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "genz/observe/range_scan.cpp"
#include <hwy/foreach_target.h>

#include "genz/core/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace genz::HWY_NAMESPACE {

void scan(std::span<const Circle> discs, std::span<const std::array<float, 3>> walls,
          float* readings) {
  const float* directions = beam_directions().data();
  for_each_piece(scan_beams, [=](auto piece) HWY_ATTR {
    const Vector x = piece.load(directions);
    const Vector y = piece.load(directions + scan_beams);
    Vector range = all(scan_range);
    for (const auto& [ahead, left, distance] : walls) {
      if (distance < scan_range)
        range = hn::Min(range, all(distance) / hn::Max(x * all(ahead) + y * all(left), all(1e-6F)));
    }
    for (const Circle& disc : discs) {
      const Vector along = x * all(disc.x) + y * all(disc.y);
      const Vector aside = x * all(disc.y) - y * all(disc.x);
      const Vector width = hn::Max(all(disc.radius), along * all(beam_spread));
      const Vector depth = width * width - aside * aside;
      const Vector hit = along - hn::Sqrt(hn::Max(depth, all(0))) + width - all(disc.radius);
      range = hn::IfThenElse(hn::Min(along, depth) > all(0), hn::Min(range, hit), range);
    }
    const Vector nearness = all(1) - hn::Max(range, all(0)) * all(1 / scan_range);
    piece.store(all(scan_gain) * (nearness * nearness) * (nearness * nearness), readings);
  });
}

}  // namespace genz::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace genz {

const std::array<float, 2 * scan_beams>& beam_directions() {
  static const auto directions = [] {
    std::array<float, 2 * scan_beams> table{};
    for (int beam = 0; beam < scan_beams; ++beam) {
      const Point direction = Point::at_angle(2 * beam_spread * static_cast<float>(beam));
      table[beam] = direction.x;
      table[scan_beams + beam] = direction.y;
    }
    return table;
  }();
  return directions;
}

HWY_EXPORT(scan);
void scan(std::span<const Circle> discs, std::span<const std::array<float, 3>> walls,
          float* readings) {
  HWY_DYNAMIC_DISPATCH(scan)(discs, walls, readings);
}

}  // namespace genz
#endif
