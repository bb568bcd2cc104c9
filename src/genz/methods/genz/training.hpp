#pragma once

#include "genz/learn/run.hpp"
#include "genz/methods/genz/policy.hpp"

namespace genz {

/// GenZ-LTL's objective: PPO on subgoals, constrained by a reachability critic through a
/// multiplier that is learned state by state.
class GenzObjective final : public Objective {
 public:
  /// The columns that it keeps with each sample.
  enum Column : std::uint8_t {
    old_value = SampleColumns::own,
    value_target,
    old_risk,
    risk_target,
    column_end
  };

  /// All three must outlive it.
  GenzObjective(const World& world, const Recipe& recipe, const GenzPolicy& policy)
      : world_(world), recipe_(recipe), policy_(policy) {}

  [[nodiscard]] ActionDistribution distribution() const override { return policy_.distribution; }
  [[nodiscard]] int observation_size() const override {
    return policy_.network.architecture().input.size();
  }
  [[nodiscard]] int own_columns() const override { return column_end - SampleColumns::own; }
  [[nodiscard]] std::unique_ptr<Tasks> tasks(int envs, Random random) const override;
  void estimate(Rollout& rollout, TrainingStatistics& statistics) const override;
  void differentiate(ColumnView outputs, ColumnView samples, const float* ratio, std::size_t count,
                     float weight, ColumnView gradient) const override;
  void review(const TrainingStatistics& statistics, float progress) override;
  [[nodiscard]] int stages() const override;

 private:
  const World& world_;
  const Recipe& recipe_;
  const GenzPolicy& policy_;
};

/// Trains a policy from nothing or from the weights of `start`, or on from the checkpoint in the
/// options' folder.
GenzPolicy train(const World& world, const Recipe& recipe, const TrainOptions& options = {},
                 const GenzPolicy* start = nullptr);

}  // namespace genz
