#include "genz/observe/lidar.hpp"

#include <numbers>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "genz/observe/lidar.cpp"
#include <hwy/foreach_target.h>

#include "genz/core/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace genz::HWY_NAMESPACE {

/// Overwrites `x` with each intensity and `y` with each bearing, and then draws them.
void draw_detections(float* x, float* y, const float* offset, const float* falloff,
                     std::span<float* const> bins) {
  for_each_piece(bins.size(), [=](auto piece) HWY_ATTR {
    const Vector ahead = piece.load(x);
    const Vector left = piece.load(y);
    const Vector distance = hn::Sqrt(ahead * ahead + left * left);
    piece.store(exponential(piece.load(offset) - piece.load(falloff) * distance), x);
    piece.store(hn::Atan2(Floats(), left, ahead) * all(lidar_bins / (2 * std::numbers::pi)), y);
  });

  // With the bearing p in bins, bin ⌊p⌋ takes the whole intensity, and its neighbours take the
  // fractions frac(p) and 1 − frac(p). That is 1.5 − |p − centre of the bin|, kept within [0, 1].
  const hn::CappedTag<float, lidar_bins> tag;
  for (std::size_t first = 0; first < lidar_bins; first += hn::Lanes(tag)) {
    const auto centres = hn::Iota(tag, static_cast<float>(first) + 0.5F);
    for (std::size_t detection = 0; detection < bins.size(); ++detection) {
      const auto direct = hn::Abs(hn::Set(tag, y[detection]) - centres);
      const auto apart = hn::Min(direct, hn::Abs(direct - hn::Set(tag, lidar_bins)));
      const auto share = hn::Min(hn::Set(tag, 1.5F) - apart, hn::Set(tag, 1));
      float* own = bins[detection] + first;
      hn::StoreU(hn::Max(hn::LoadU(tag, own), share * hn::Set(tag, x[detection])), tag, own);
    }
  }
}

}  // namespace genz::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace genz {

HWY_EXPORT(draw_detections);
void Lidar::flush() {
  HWY_DYNAMIC_DISPATCH(draw_detections)
  (x_.data(), y_.data(), offset_.data(), falloff_.data(), std::span(bins_).first(count_));
  count_ = 0;
}

}  // namespace genz
#endif
