#pragma once

#include "genz/methods/conditioned/runner.hpp"

namespace genz {

/// Shows each environment's task to the policy, and holds its most likely action as training did.
/// Each method says what the task is.
class ConditionedAgent : public Agent {
 public:
  /// `space` must outlive it.
  ConditionedAgent(const ConditionedPolicy& policy, TaskSpace& space, int envs);

  [[nodiscard]] ObservationForm sensors() const override { return ObservationForm::compact; }
  void begin(VectorEnv& /*batch*/, int /*env*/, MonitorState& /*monitor*/) override {}
  void act(VectorEnv& batch, std::span<MonitorState> monitors, std::span<const std::uint8_t> active,
           ColumnView actions) override;
  [[nodiscard]] std::optional<Label> goal(int /*env*/) const override { return std::nullopt; }

 protected:
  /// The task after the monitor's last label, which may be that of position 0.
  virtual int follow(VectorEnv& batch, int env, const MonitorState& monitor) = 0;

  /// The task after the ε action.
  virtual int jump(VectorEnv& /*batch*/, int env, const MonitorState& /*monitor*/) {
    return tasks_[env];
  }

  /// Writes a row of the distribution's actions for each question.
  virtual void choose(VectorEnv& batch, std::span<const ConditionedRunner::Query> queries,
                      ColumnView chosen);

  const ConditionedPolicy& policy_;
  ConditionedRunner runner_;
  std::vector<int> tasks_;

 private:
  TaskSpace& space_;
  std::vector<int> held_;
  std::vector<Label> labels_;
  std::vector<ConditionedRunner::Query> queries_;
  std::vector<int> moving_;
  Columns chosen_;
  Columns answers_;
};

/// Owns an agent's task space, which has to be made before the agent's own base.
template <class Space>
struct SpaceOwner {
  std::unique_ptr<Space> space;
};

/// For a method with no search: the task is what is left of the formula's.
std::unique_ptr<Agent> make_progressing_agent(const ConditionedPolicy& policy,
                                              const Assignment& assignment);

}  // namespace genz
