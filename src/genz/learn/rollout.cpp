#include "genz/learn/rollout.hpp"

#include <cmath>

namespace genz {
namespace {

struct Moments {
  float mean;
  float variance;
};

template <class Value>
Moments moments(std::size_t count, const Value& value_at) {
  double sum = 0;
  double squares = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const double value = value_at(index);
    sum += value;
    squares += value * value;
  }
  const double mean = sum / static_cast<double>(count);
  const double variance = std::max(0.0, squares / static_cast<double>(count) - mean * mean);
  return {static_cast<float>(mean), static_cast<float>(variance)};
}

}  // namespace

Rollout::Rollout(int step_count, int env_count, int observation_size, int network_outputs,
                 int sample_columns, Precision precision)
    : steps(step_count),
      envs(env_count),
      observations(size() + envs, observation_size, precision),
      outputs(network_outputs, size() + envs),
      next_outputs(network_outputs, size()),
      reward(size()),
      cost(size()),
      discount(size()),
      ending(size()),
      samples(sample_columns, size()) {}

void Rollout::skip(std::size_t row) {
  reward[row] = cost[row] = 0;
  discount[row] = 1;
  ending[row] = Ending::skipped;
}

void Rollout::lambda_returns(const float* signal, const float* next_estimate, float lambda,
                             float* returns) const {
  for (std::size_t row = size(); row-- > 0;) {
    const bool last = row + envs >= size();
    const float onward = last || ending[row] != Ending::none ? 0 : lambda;
    const float later = last ? 0 : returns[row + envs];
    const float future = (1 - onward) * next_estimate[row] + onward * later;
    returns[row] = signal[row] + (ending[row] == Ending::terminated ? 0 : discount[row]) * future;
  }
}

void standardize(float* values, std::size_t count) {
  const auto [mean, variance] = moments(count, [=](std::size_t index) { return values[index]; });
  const float scale = 1 / (std::sqrt(variance) + 1e-6F);
  for (std::size_t index = 0; index < count; ++index)
    values[index] = (values[index] - mean) * scale;
}

float explained_variance(const float* estimates, const float* targets, std::size_t count) {
  const auto error = [=](std::size_t index) { return targets[index] - estimates[index]; };
  const auto target = [=](std::size_t index) { return targets[index]; };
  return 1 - moments(count, error).variance / (moments(count, target).variance + 1e-12F);
}

}  // namespace genz
