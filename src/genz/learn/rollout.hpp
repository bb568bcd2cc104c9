#pragma once

#include <cstdint>
#include <vector>

#include "genz/core/columns.hpp"
#include "genz/core/ending.hpp"
#include "genz/nn/matrix.hpp"

namespace genz {

/// The columns of a table of samples: what the update needs beside the observation.
struct SampleColumns {
  static constexpr int log_probability = 0;
  static constexpr int advantage = 1;  ///< weighted by PPO's clipped ratio
  static constexpr int penalty = 2;    ///< weighted by the unclipped ratio
  static constexpr int own = 3;        ///< the first of the method's own; the action comes last
};

/// One shard's experience. A row is a decision: step · environments + environment.
struct Rollout {
  Rollout(int step_count, int env_count, int observation_size, int network_outputs,
          int sample_columns, Precision precision);

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(steps) * envs; }

  /// Marks a decision that the world ignored.
  void skip(std::size_t row);

  /// Writes each decision's λ-return of `signal`, given a critic's estimate of the next state.
  /// Less the estimate of its own state, that is the generalised advantage.
  void lambda_returns(const float* signal, const float* next_estimate, float lambda,
                      float* returns) const;

  int steps;
  int envs;

  // Filled while acting.
  Matrix observations;   ///< with one more step, from which the last is bootstrapped
  Columns outputs;       ///< the network's, for those observations
  Columns next_outputs;  ///< for the state that each decision led to, before any reset
  std::vector<float> reward;
  std::vector<float> cost;      ///< 1 for a violation
  std::vector<float> discount;  ///< for as long as the action was repeated
  std::vector<Ending> ending;

  // Filled partly while acting, and then by the method.
  Columns samples;
};

/// Shifts and scales `values` to mean 0 and deviation 1.
void standardize(float* values, std::size_t count);

/// The share of the targets' variance that the estimates account for.
float explained_variance(const float* estimates, const float* targets, std::size_t count);

}  // namespace genz
