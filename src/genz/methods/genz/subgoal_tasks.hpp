#pragma once

#include "genz/learn/objective.hpp"
#include "genz/methods/genz/guidance.hpp"
#include "genz/methods/genz/subgoal_rules.hpp"

namespace genz {

/// Plays GenZ-LTL's training task into our trainer's rollouts.
class SubgoalTasks final : public Tasks {
 public:
  /// With `is_guided`, among discs, the policy is led and shielded as `lookahead` would.
  SubgoalTasks(const World& world, const Recipe& recipe, int envs, Random random,
               bool is_guided = false);

  void observe(float* rows) override { observer_->observe(shown(), percepts_.every_env, rows); }
  void step(ColumnView actions, Rollout& rollout, int step, float* last_rows,
            TrainingStatistics& statistics) override {
    step_rows(actions, rollout, step * envs_.size(), last_rows, statistics);
  }

  /// The same for the rollout's rows from `first_row` on. It moves `last_rows` past what it writes.
  void step_rows(ColumnView actions, Rollout& rollout, std::size_t first_row, float*& last_rows,
                 TrainingStatistics& statistics);

  [[nodiscard]] int observation_size() const { return observer_->shape.size(); }

 private:
  struct EnvState {
    SubgoalRules::Attempt attempt;
    int attempt_decisions = 0;
    int episode_steps = 0;
    int layout_steps = 0;
    bool restarting = false;  ///< a world in lockstep will spend the next step on a reset
    float distance = 0;       ///< still to go, where progress is rewarded
  };

  [[nodiscard]] const Percepts& shown() const {
    return guidance_ ? guidance_->estimates() : percepts_;
  }
  void start_episode(int env);
  void assign(int env, const Subgoal& subgoal, bool starts_episode = false);
  void show_subgoal(int env, bool starts_episode);
  float look_ahead(int env);
  float shaping(int env, int steps);

  const World& world_;
  const Recipe& recipe_;
  SubgoalRules rules_;
  Random random_;
  std::unique_ptr<VectorEnv> simulator_;
  const Percepts& percepts_;
  std::unique_ptr<SubgoalObserver> observer_;
  std::vector<EnvState> envs_;
  RepeatedSteps repeated_;
  std::optional<Guidance> guidance_;
  bool rewards_progress_;
};

}  // namespace genz
