#pragma once

#include "genz/methods/genz/policy.hpp"
#include "genz/nn/pass.hpp"

namespace genz {

/// What the critics make of a focus, from where the agent is.
struct Appraisal {
  float value;
  float risk;
  float multiplier;
};

/// Runs a policy on the lanes of a batch.
class Pilot {
 public:
  explicit Pilot(const GenzPolicy& trained);

  /// Sets the most likely action of each of `lanes`, for the focus that it attends to.
  void steer(Batch& batch, std::span<const int> lanes, ColumnView actions);

  /// This leaves the lane attending to the last of `options`.
  std::span<const Appraisal> appraise(Batch& batch, int lane, std::span<const Focus> options);

  const GenzPolicy& policy;

 private:
  static constexpr std::size_t rows = 32;

  Pass pass_;
  AlignedVector<float> readings_;
  Columns outputs_;
  Columns answers_;
  std::vector<Appraisal> appraisals_;
};

}  // namespace genz
