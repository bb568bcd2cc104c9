#pragma once

#include "genz/app/gym/task.hpp"
#include "genz/methods/genz/subgoal_rules.hpp"

namespace genz {

/// The task on which GenZ-LTL's policies are trained, with the default recipe's subgoals.
class SubgoalTask final : public SimulatedTask {
 public:
  /// An action is kept for up to `repeat` steps. A `patience` of 0 means the recipe's.
  SubgoalTask(std::shared_ptr<Simulator> stepped, int repeat, int patience, bool has_waypoints);

  [[nodiscard]] Subgoal subgoal(int env) const override { return attempts_[env].subgoal; }
  void archive(Archive& archive) override;

  const Recipe recipe;
  const float discount;  ///< for one action, which the rewards assume
  const std::unique_ptr<SubgoalObserver> observer;

 private:
  void play(std::span<const float> actions, Mask mask) override;
  void start(int env) override;
  void start_next(int env) override;
  void assign(int env, const Subgoal& subgoal, bool after_reset);

  SubgoalRules rules_;
  SubgoalRules::Pools unshuffled_;  ///< so that no environment's draws depend on another's
  RepeatedSteps repeated_;
  std::vector<SubgoalRules::Attempt> attempts_;
  std::vector<SubgoalRules::Verdict> verdicts_;
};

}  // namespace genz
