#pragma once

#include "genz/learn/objective.hpp"
#include "genz/methods/genz/subgoal_rules.hpp"

namespace genz {

/// Plays GenZ-LTL's training task into our trainer's rollouts.
class SubgoalTasks final : public Tasks {
 public:
  SubgoalTasks(const World& world, const Recipe& recipe, int envs, Random random);

  void observe(float* rows) override { observer_->observe(percepts_, percepts_.every_env, rows); }
  void step(ColumnView actions, Rollout& rollout, int step, float* last_rows,
            TrainingStatistics& statistics) override;

 private:
  struct EnvState {
    SubgoalRules::Attempt attempt;
    int attempt_decisions = 0;
    int episode_steps = 0;
    int layout_steps = 0;
    bool restarting = false;  ///< a world in lockstep will spend the next step on a reset
  };

  void start_episode(int env);
  void assign(int env, const Subgoal& subgoal, bool starts_episode = false);

  const World& world_;
  const Recipe& recipe_;
  SubgoalRules rules_;
  Random random_;
  std::unique_ptr<VectorEnv> simulator_;
  const Percepts& percepts_;
  std::unique_ptr<SubgoalObserver> observer_;
  std::vector<EnvState> envs_;
  RepeatedSteps repeated_;
};

}  // namespace genz
