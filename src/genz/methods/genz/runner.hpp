#pragma once

#include "genz/methods/genz/policy.hpp"
#include "genz/nn/workspace.hpp"

namespace genz {

/// What the critics make of a focus, from where the agent is.
struct Appraisal {
  float value;
  float risk;
  float multiplier;
};

/// Runs a policy on the environments of a batch.
class GenzRunner {
 public:
  explicit GenzRunner(const GenzPolicy& trained);

  /// Sets the most likely action of each of `envs`, for the focus that it attends to.
  void steer(VectorEnv& batch, std::span<const int> envs, ColumnView actions);

  /// This leaves the environment attending to the last of `options`.
  std::span<const Appraisal> appraise(VectorEnv& batch, int env, std::span<const Subgoal> options);

  const GenzPolicy& policy;

 private:
  static constexpr std::size_t rows = 32;

  Workspace workspace_;
  AlignedVector<float> readings_;
  Columns outputs_;
  Columns answers_;
  std::vector<Appraisal> appraisals_;
};

}  // namespace genz
