#pragma once

#include "genz/learn/method.hpp"
#include "genz/methods/genz/recipe.hpp"
#include "genz/methods/holder.hpp"

namespace genz {

/// GenZ-LTL's training tasks: one random subgoal after another, and never a formula.
///
/// Reaching a subgoal draws the next without a reset, so the policy learns to start with momentum
/// and inside regions. For advantages, each subgoal is an episode of its own.
class SubgoalTasks final : public Tasks {
 public:
  SubgoalTasks(const World& world, const Recipe& recipe, int lanes, Random random);

  void observe(float* rows) override { batch_->observe(batch_->every_lane, rows); }
  void step(ColumnView actions, Rollout& rollout, int step, float* last_rows,
            Tally& tally) override;

 private:
  struct Lane {
    Focus focus;
    int subgoal_steps = 0;
    int subgoal_decisions = 0;
    int episode_steps = 0;
    int layout_steps = 0;
    bool restarting = false;  ///< a world in lockstep will spend the next step on a reset
  };

  [[nodiscard]] float stillness(int lane) const;
  [[nodiscard]] bool reached(int lane) const;
  [[nodiscard]] bool violated(int lane) const;
  [[nodiscard]] bool has_crashed(int lane) const;
  [[nodiscard]] bool is_confined(const Focus& focus) const {
    return background_ && focus.avoid[*background_];
  }

  void start_episode(int lane);
  void assign(int lane, const Focus& focus);
  Focus draw_subgoal(int lane);
  Focus follow_hint(int lane);
  Focus draw_stay(int lane);
  void draw_hint(int lane, Focus& focus);
  LabelSet draw_avoided(int lane, const LabelSet& reach);

  const World& world_;
  const Recipe& recipe_;
  std::optional<Label> background_;
  int readings_;

  // What subgoals are drawn from.
  std::vector<Label> regions_;
  std::vector<LabelSet> single_labels_;
  std::vector<LabelSet> whole_propositions_;

  Random random_;
  std::unique_ptr<Batch> batch_;
  std::vector<Lane> lanes_;

  Holder holder_;
};

}  // namespace genz
