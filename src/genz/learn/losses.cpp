#include "genz/learn/losses.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "genz/learn/losses.cpp"
#include <hwy/foreach_target.h>

#include "genz/core/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace genz::HWY_NAMESPACE {

// ∂ratio/∂log π = ratio. The advantage counts until the ratio has left the range on the side
// that the advantage favours.
SurrogateSums differentiate_surrogate(const SurrogateBatch& batch, float clip, float weight,
                                      float* ratio, float* slope) {
  Vector divergence = all(0);
  Vector clipped = all(0);
  for_each_piece(batch.count, [&](auto piece) HWY_ATTR {
    const Vector change =
        hn::Min(piece.load(batch.log_probability) - piece.load(batch.old_log_probability), all(4));
    const Vector factor = exponential(change);
    const Vector excess = factor - all(1);
    const Vector advantage = piece.load(batch.advantage);
    const auto outside = hn::Abs(excess) > all(clip);
    const auto capped = hn::And(outside, excess * advantage > all(0));
    const Vector pull = piece.load(batch.penalty) - hn::IfThenZeroElse(capped, advantage);
    piece.store(factor, ratio);
    piece.store(all(weight) * factor * pull, slope);
    divergence += piece.within(excess - change);
    clipped += piece.within(hn::IfThenElseZero(outside, all(1)));
  });
  return {sum_of(divergence), sum_of(clipped)};
}

HWY_INLINE Vector linked(Link link, Vector output) {
  if (link == Link::identity) return output;
  return link == Link::softplus ? softplus(output) : sigmoid(output);
}

void apply_link(Link link, const float* output, std::size_t count, float* estimate) {
  for_each_piece(
      count, [=](auto piece) HWY_ATTR { piece.store(linked(link, piece.load(output)), estimate); });
}

// The cross-entropy of a sigmoid has the slope estimate − target in the output. The squared error
// has twice that, times the link's slope, and none where the clipped estimate is the worse one.
void differentiate_critic(Link link, const CriticBatch& batch, float clip, float weight,
                          float* gradient) {
  for_each_piece(batch.count, [&](auto piece) HWY_ATTR {
    const Vector output = piece.load(batch.output);
    const Vector estimate = linked(link, output);
    const Vector target = piece.load(batch.target);
    Vector slope = estimate - target;
    if (link != Link::sigmoid) {
      const Vector old = piece.load(batch.old_estimate);
      const Vector held = hn::Clamp(estimate, old - all(clip), old + all(clip));
      slope = hn::IfThenZeroElse(hn::Abs(held - target) > hn::Abs(slope), all(2) * slope);
    }
    if (link == Link::softplus) slope *= sigmoid(output);
    piece.store(all(weight) * slope, gradient);
  });
}

}  // namespace genz::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace genz {

HWY_EXPORT(differentiate_surrogate);
SurrogateSums differentiate_surrogate(const SurrogateBatch& batch, float clip, float weight,
                                      float* ratio, float* slope) {
  return HWY_DYNAMIC_DISPATCH(differentiate_surrogate)(batch, clip, weight, ratio, slope);
}

HWY_EXPORT(apply_link);
void apply_link(Link link, const float* output, std::size_t count, float* estimate) {
  HWY_DYNAMIC_DISPATCH(apply_link)(link, output, count, estimate);
}

HWY_EXPORT(differentiate_critic);
void differentiate_critic(Link link, const CriticBatch& batch, float clip, float weight,
                          float* gradient) {
  HWY_DYNAMIC_DISPATCH(differentiate_critic)(link, batch, clip, weight, gradient);
}

}  // namespace genz
#endif
