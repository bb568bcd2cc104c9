#pragma once

#include "genz/learn/objective.hpp"
#include "genz/methods/genz/recipe.hpp"
#include "genz/methods/repeated_steps.hpp"

namespace genz {

/// GenZ-LTL's training tasks: one random subgoal after another, and never a formula.
///
/// Reaching a subgoal draws the next without a reset, so the policy learns to start with momentum
/// and inside regions. For advantages, each subgoal is an episode of its own.
class SubgoalTasks final : public Tasks {
 public:
  SubgoalTasks(const World& world, const Recipe& recipe, int envs, Random random);

  void observe(float* rows) override { observer_->observe(percepts_, percepts_.every_env, rows); }
  void step(ColumnView actions, Rollout& rollout, int step, float* last_rows,
            TrainingStatistics& statistics) override;

 private:
  struct EnvState {
    Subgoal subgoal;
    int subgoal_steps = 0;
    int subgoal_decisions = 0;
    int episode_steps = 0;
    int layout_steps = 0;
    bool restarting = false;  ///< a world in lockstep will spend the next step on a reset
  };

  [[nodiscard]] float stillness(int env) const;
  [[nodiscard]] bool reached(int env) const;
  [[nodiscard]] bool violated(int env) const;
  [[nodiscard]] bool has_crashed(int env) const;
  [[nodiscard]] bool is_confined(const Subgoal& subgoal) const {
    return background_ && subgoal.avoid[*background_];
  }

  void start_episode(int env);
  void assign(int env, const Subgoal& subgoal, bool starts_episode = false);
  Subgoal draw_subgoal(int env);
  Subgoal go_on_to_next_waypoint(int env);
  Subgoal draw_stay(int env);
  void draw_next_waypoint(int env, Subgoal& subgoal);
  LabelSet draw_avoided(int env, const LabelSet& reach);

  const World& world_;
  const Recipe& recipe_;
  std::optional<Label> background_;

  // What subgoals are drawn from.
  std::vector<Label> regions_;
  std::vector<LabelSet> single_labels_;
  std::vector<LabelSet> whole_propositions_;

  Random random_;
  std::unique_ptr<VectorEnv> simulator_;
  const Percepts& percepts_;
  std::unique_ptr<SubgoalObserver> observer_;
  std::vector<EnvState> envs_;
  RepeatedSteps repeated_;
};

}  // namespace genz
