#include "genz/learn/input_scale.hpp"

#include <algorithm>

namespace genz {
namespace {

constexpr int least_samples = 8192;
constexpr int least_steps = 128;

/// Random actions are kept this long. Drawn at every step, they would cancel and go nowhere.
constexpr int steps_held = 8;

}  // namespace

void InputScale::measure(const Objective& objective, Random random, int envs) {
  if (shift.empty()) return;
  const int row_size = objective.observation_size();
  const ActionDistribution distribution = objective.distribution();
  const auto tasks = objective.tasks(envs, random.fork(0));
  const Columns outputs(distribution.parameters(), envs);
  const Columns actions(distribution.action_size(), envs);
  Rollout rollout(1, envs, row_size, 1, 1, Precision::fp32);
  TrainingStatistics statistics;

  const int steps = std::max(least_steps, least_samples / envs);
  std::vector<float> rows(static_cast<std::size_t>(envs) * row_size);
  std::vector<float> seen;
  for (int step = 0; step < steps; ++step) {
    tasks->observe(rows.data());
    for (std::size_t end = row_size; end <= rows.size(); end += row_size)
      seen.insert(seen.end(), rows.data() + end - shift.size(), rows.data() + end);
    if (step % steps_held == 0) distribution.sample(outputs, envs, random, actions);
    tasks->step(actions, rollout, 0, rows.data(), statistics);
  }
  fit(seen, shift.size());
}

void InputScale::fit(std::span<const float> rows, std::size_t row_size) {
  const std::size_t count = rows.size() / row_size;
  for (std::size_t index = 0; index < shift.size(); ++index) {
    double sum = 0;
    float least = INFINITY;
    float most = -INFINITY;
    for (std::size_t end = row_size; end <= rows.size(); end += row_size) {
      const float feature = rows[end - shift.size() + index];
      sum += feature;
      least = std::min(least, feature);
      most = std::max(most, feature);
    }
    const auto mean = static_cast<float>(sum / static_cast<double>(count));
    const float spread = std::max(most - mean, mean - least);
    const float size = std::max(1.0F, std::abs(mean));
    shift[index] = mean;
    factor[index] = spread > 1e-5F * size ? 2 / spread : 1 / size;  // rounding is no spread
  }
}

void InputScale::apply(std::span<float> rows, std::size_t row_size) const {
  for (std::size_t end = row_size; end <= rows.size() && !shift.empty(); end += row_size) {
    float* features = &rows[end - shift.size()];
    for (std::size_t index = 0; index < shift.size(); ++index)
      features[index] = (features[index] - shift[index]) * factor[index];
  }
}

std::vector<float> InputScale::folded_into(const Network& network) const {
  std::vector<float> parameters(network.parameters().begin(), network.parameters().end());
  for (const Layer& layer : network.layers()) {
    for (std::size_t index = 0; index < shift.size() && layer.source < 0; ++index) {
      float* weights =
          &parameters[layer.weights + (layer.depth - shift.size() + index) * layer.width];
      for (int unit = 0; unit < layer.width; ++unit) {
        weights[unit] *= factor[index];
        parameters[layer.bias + unit] -= shift[index] * weights[unit];
      }
    }
  }
  return parameters;
}

std::vector<float> InputScale::taken_out_of(const Network& network) const {
  InputScale inverse = *this;
  for (std::size_t index = 0; index < shift.size(); ++index) {
    inverse.shift[index] = -shift[index] * factor[index];
    inverse.factor[index] = 1 / factor[index];
  }
  return inverse.folded_into(network);
}

}  // namespace genz
