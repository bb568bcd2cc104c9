#include "genz/percept/region_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "genz/percept/region_kernels.cpp"
#include <hwy/foreach_target.h>

#include "genz/core/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace genz::HWY_NAMESPACE {

void find_directions(const float* headings, std::size_t count, float* cosines, float* sines) {
  for_each_piece(count, [=](auto piece) HWY_ATTR {
    Vector sine;
    Vector cosine;
    hn::SinCos(Floats(), piece.load(headings), sine, cosine);
    piece.store(cosine, cosines);
    piece.store(sine, sines);
  });
}

void find_contacts(std::span<const ContactDisc> discs, ColumnView centres, ColumnView points,
                   std::size_t count, ColumnView contacts) {
  for_each_piece(count, [=](auto piece) HWY_ATTR {
    const Vector x = piece.load(points[0]);
    const Vector y = piece.load(points[1]);
    Vector group = all(0);
    Vector cover = all(0);
    for (const ContactDisc& disc : discs) {
      const Vector across = piece.load(centres[2 * disc.circle]) - x;
      const Vector up = piece.load(centres[2 * disc.circle + 1]) - y;
      const auto inside = across * across + up * up <= all(disc.radius * disc.radius);
      group = hn::IfThenElse(inside, all(disc.group), group);
      cover = hn::MaskedAddOr(cover, inside, cover, all(disc.bit));
    }
    piece.store(group, contacts[0]);
    piece.store(cover, contacts[1]);
  });
}

Nearest find_nearest_disc(std::span<const float> discs, std::size_t count,
                          const LineSegment& segment) {
  const auto column = [&](int index) { return discs.data() + index * (discs.size() / 3); };
  const Point along = segment.to - segment.from;
  const Point scaled = 1 / (along.dot(along) + 1e-20F) * along;
  Vector least = all(INFINITY);
  Vector index = all(0);
  for_each_piece(count, [&](auto piece) HWY_ATTR {
    const Vector x = piece.load(column(0)) - all(segment.from.x);
    const Vector y = piece.load(column(1)) - all(segment.from.y);
    const Vector share = hn::Clamp(x * all(scaled.x) + y * all(scaled.y), all(0), all(1));
    const Vector across = x - share * all(along.x);
    const Vector up = y - share * all(along.y);
    const Vector clearance = hn::Sqrt(across * across + up * up) - piece.load(column(2));
    const auto nearer = hn::And(hn::FirstN(Floats(), piece.count), clearance < least);
    least = hn::IfThenElse(nearer, clearance, least);
    index = hn::IfThenElse(nearer, hn::Iota(Floats(), static_cast<float>(piece.start)), index);
  });
  const Vector nearest = hn::MinOfLanes(Floats(), least);
  const float first = hn::ReduceMin(Floats(), hn::IfThenElse(least == nearest, index, all(1e9F)));
  return {hn::GetLane(nearest), static_cast<int>(first)};
}

}  // namespace genz::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace genz {

HWY_EXPORT(find_directions);
void find_directions(const float* headings, std::size_t count, float* cosines, float* sines) {
  HWY_DYNAMIC_DISPATCH(find_directions)(headings, count, cosines, sines);
}

HWY_EXPORT(find_contacts);
void find_contacts(std::span<const ContactDisc> discs, ColumnView centres, ColumnView points,
                   std::size_t count, ColumnView contacts) {
  HWY_DYNAMIC_DISPATCH(find_contacts)(discs, centres, points, count, contacts);
}

HWY_EXPORT(find_nearest_disc);
Nearest find_nearest_disc(std::span<const float> discs, std::size_t count,
                          const LineSegment& segment) {
  return HWY_DYNAMIC_DISPATCH(find_nearest_disc)(discs, count, segment);
}

}  // namespace genz
#endif
