#pragma once

#include <cstddef>
#include <cstdint>

// Each loss is a weighted sum over `count` samples. Only its gradient is ever needed.
namespace genz {

struct SurrogateBatch {
  const float* log_probability;
  const float* old_log_probability;
  const float* advantage;
  const float* penalty;
  std::size_t count;
};

struct SurrogateSums {
  float divergence = 0;  ///< Σ (ratio − 1 − log ratio), which estimates the KL divergence
  float clipped = 0;     ///< samples whose ratio is outside the clip range
};

/// PPO's loss, −min(ratio·advantage, clip(ratio)·advantage) + ratio·penalty. Writes each ratio,
/// and the slope of the loss in each log probability.
SurrogateSums differentiate_surrogate(const SurrogateBatch& batch, float clip, float weight,
                                      float* ratio, float* slope);

/// How an output becomes an estimate.
enum class Link : std::uint8_t { identity, softplus, sigmoid };

void apply_link(Link link, const float* output, std::size_t count, float* estimate);

struct CriticBatch {
  const float* output;
  const float* old_estimate;
  const float* target;
  std::size_t count;
};

/// A sigmoid's loss is the cross-entropy, whose gradient does not vanish near 0. The others use
/// PPO's clipped squared error, with the estimate kept within `clip` of the old one.
void differentiate_critic(Link link, const CriticBatch& batch, float clip, float weight,
                          float* gradient);

}  // namespace genz
