#pragma once

#include "genz/learn/life_table.hpp"
#include "genz/methods/genz/recipe.hpp"
#include "genz/methods/repeated_steps.hpp"

namespace genz {

/// GenZ-LTL's training task, for our trainer and for outside learners: one random subgoal after
/// another, and never a formula.
///
/// Reaching a subgoal draws the next without a reset, so the policy learns to start with momentum
/// and inside regions. To a learner, each subgoal is an episode of its own.
class SubgoalRules {
 public:
  struct Attempt {
    Subgoal subgoal;
    int steps = 0;
  };

  /// The result of one decision.
  struct Verdict {
    float reward = 0;
    float cost = 0;
    LifeTable::Event event = LifeTable::Event::none;
    Ending ending = Ending::none;  ///< of the attempt
    bool has_goal = false;         ///< the job was not just to stay safe
    bool goes_on = false;          ///< the attempt now holds its next waypoint's subgoal
    bool needs_reset = false;      ///< the world's own episode is over
  };

  /// What subgoals are drawn from. Drawing shuffles them.
  struct Pools {
    std::vector<Label> regions;
    std::vector<LabelSet> single_labels;
    std::vector<LabelSet> whole_propositions;
  };

  /// Both must outlive it.
  SubgoalRules(const WorldSpec& world, const Recipe& recipe);

  Subgoal draw(const Percept& percept, Random& random);

  /// Scores the decision that `played` has just executed. `out_of_time` ends the world's episode.
  Verdict judge(const Percept& percept, const RepeatedSteps& played, bool out_of_time,
                Attempt& attempt, Random& random);

  /// What follows an attempt that has ended, where the world needs no reset.
  Subgoal draw_sequel(const Percept& percept, const Attempt& attempt, const Verdict& verdict,
                      Random& random);

  Pools pools;

 private:
  Subgoal go_on_to_next_waypoint(const Percept& percept, const Subgoal& done, Random& random);
  Subgoal draw_stay(const Percept& percept, Random& random) const;
  int draw_place(const Percept& percept, bool near, Random& random) const;
  void draw_next_waypoint(const Percept& percept, Subgoal& subgoal, Random& random) const;
  LabelSet draw_avoided(const Percept& percept, const LabelSet& reach, Random& random);

  const WorldSpec& world_;
  const Recipe& recipe_;
  std::optional<Label> background_;
  std::vector<std::vector<int>> places_by_label_;
};

}  // namespace genz
