#pragma once

#include "genz/agent/action_repeat.hpp"
#include "genz/methods/conditioned/runner.hpp"

namespace genz {

/// Shows each environment's task to the policy, and repeats its most likely action as training did.
/// Each method says what the task is.
class ConditionedAgent : public Agent {
 public:
  /// `space` must outlive it.
  ConditionedAgent(const ConditionedPolicy& policy, TaskSpace& space, const Assignment& assignment);

  std::vector<int> begin(const Percept& /*percept*/, const MonitorState& /*monitor*/) override {
    return {};
  }
  void act(const Percepts& percepts, std::span<const MonitorState> monitors,
           std::span<const int> envs, ColumnView actions) override;
  void rest(const Percept& percept, const LabelSet& hazards, ColumnView actions) override;
  [[nodiscard]] Intent intent(int env) const override;
  [[nodiscard]] bool reads_accelerations() const override { return false; }
  void archive(Archive& archive, std::span<const MonitorState> monitors) override;

 protected:
  using Query = ConditionedRunner::Query;

  /// The task after the monitor's last label, which may be that of position 0.
  virtual int follow(const Percept& percept, const MonitorState& monitor) = 0;

  /// The task after the ε action.
  virtual int jump(const Percept& percept, const MonitorState& /*monitor*/) {
    return tasks_[percept.env];
  }

  /// Writes a row of the distribution's actions for each query.
  virtual void choose(const Percepts& percepts, std::span<const Query> queries, ColumnView chosen);

  [[nodiscard]] virtual std::optional<Label> goal(int /*env*/) const { return std::nullopt; }

  /// Another task space may number tasks differently, so a task is saved by what it means.
  virtual void archive_task(Archive& archive, int env) = 0;

  const ConditionedPolicy& policy_;
  ConditionedRunner runner_;
  std::vector<int> tasks_;

 private:
  struct Step {
    LabelSet hazards;
    Label label = 0;
    bool replanned = false;
  };

  const WorldSpec& world_;
  TaskSpace& space_;
  ActionRepeat repeat_;
  std::vector<Step> last_steps_;
  std::vector<Query> queries_;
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
