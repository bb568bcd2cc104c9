#include "genz/world/zone_sensors.hpp"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "genz/world/zone_sensors.cpp"
#include <hwy/foreach_target.h>

#include "genz/core/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace genz::HWY_NAMESPACE {

/// Overwrites `x` with each reading and `y` with each bearing, and then draws them.
void draw_echoes(float* x, float* y, const float* offset, const float* falloff,
                 std::span<float* const> bins) {
  for_each_piece(bins.size(), [=](auto piece) HWY_ATTR {
    const Vector ahead = piece.load(x);
    const Vector left = piece.load(y);
    const Vector distance = hn::Sqrt(ahead * ahead + left * left);
    piece.store(exponential(piece.load(offset) - piece.load(falloff) * distance), x);
    piece.store(hn::Atan2(Floats(), left, ahead) * all(lidar_bins / (2 * std::numbers::pi)), y);
  });

  // With the bearing p in bins, bin ⌊p⌋ takes the whole reading, and its neighbours take the
  // fractions frac(p) and 1 − frac(p). That is 1.5 − |p − centre of the bin|, kept within [0, 1].
  const hn::CappedTag<float, lidar_bins> tag;
  for (std::size_t first = 0; first < lidar_bins; first += hn::Lanes(tag)) {
    const auto centres = hn::Iota(tag, static_cast<float>(first) + 0.5F);
    for (std::size_t echo = 0; echo < bins.size(); ++echo) {
      const auto direct = hn::Abs(hn::Set(tag, y[echo]) - centres);
      const auto apart = hn::Min(direct, hn::Abs(direct - hn::Set(tag, lidar_bins)));
      const auto share = hn::Min(hn::Set(tag, 1.5F) - apart, hn::Set(tag, 1));
      float* own = bins[echo] + first;
      hn::StoreU(hn::Max(hn::LoadU(tag, own), share * hn::Set(tag, x[echo])), tag, own);
    }
  }
}

void find_contacts(std::span<const DiscMark> discs, ColumnView centres, ColumnView points,
                   std::size_t count, ColumnView contacts) {
  for_each_piece(count, [=](auto piece) HWY_ATTR {
    const Vector x = piece.load(points[0]);
    const Vector y = piece.load(points[1]);
    Vector cluster = all(0);
    Vector cover = all(0);
    for (int column = 0; const DiscMark& disc : discs) {
      const Vector across = piece.load(centres[column++]) - x;
      const Vector up = piece.load(centres[column++]) - y;
      const auto inside = across * across + up * up <= all(disc.radius * disc.radius);
      cluster = hn::IfThenElse(inside, all(disc.cluster), cluster);
      cover = hn::MaskedAddOr(cover, inside, cover, all(disc.bit));
    }
    piece.store(cluster, contacts[0]);
    piece.store(cover, contacts[1]);
  });
}

void find_directions(const float* headings, std::size_t count, float* cosines, float* sines) {
  for_each_piece(count, [=](auto piece) HWY_ATTR {
    Vector sine;
    Vector cosine;
    hn::SinCos(Floats(), piece.load(headings), sine, cosine);
    piece.store(cosine, cosines);
    piece.store(sine, sines);
  });
}

}  // namespace genz::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace genz {

HWY_EXPORT(draw_echoes);
void Lidar::flush() {
  HWY_DYNAMIC_DISPATCH(draw_echoes)
  (x_.data(), y_.data(), offset_.data(), falloff_.data(), std::span(bins_).first(count_));
  count_ = 0;
}

HWY_EXPORT(find_directions);
void find_directions(const float* headings, std::size_t count, float* cosines, float* sines) {
  HWY_DYNAMIC_DISPATCH(find_directions)(headings, count, cosines, sines);
}

HWY_EXPORT(find_contacts);
void find_contacts(std::span<const DiscMark> discs, ColumnView centres, ColumnView points,
                   std::size_t count, ColumnView contacts) {
  HWY_DYNAMIC_DISPATCH(find_contacts)(discs, centres, points, count, contacts);
}

}  // namespace genz
#endif
