#pragma once

#include "genz/agent/subgoal.hpp"
#include "genz/methods/genz/recipe.hpp"
#include "genz/plan/label_model.hpp"

namespace genz {

/// Draws subgoals whose parts are sets of labels, of the shapes that formulas give: a proposition,
/// its negation, and conjunctions and disjunctions of those. Threads share it.
class LabelSets {
 public:
  /// Both must outlive it.
  LabelSets(const Alphabet& alphabet, const Recipe& recipe);

  /// From then on, many goals are what `lookahead` would ask for: one move away by this model, or
  /// with a fragile goal as their `later`.
  void set_model(const LabelModel& model);

  /// Among the rest, each proposition is as likely as another, however many labels it has.
  [[nodiscard]] Label draw_goal(Label here, Random& random) const;

  /// Usually a subgoal that `goal` would complete; sometimes one to stay, to leave or to keep safe.
  [[nodiscard]] Subgoal draw(Label here, Label goal, Random& random) const;

 private:
  [[nodiscard]] const LabelSet& any_proposition(Random& random) const {
    return having_[random.below(having_.size())];
  }

  /// The labels that share one of this label's propositions; just itself if it has none.
  [[nodiscard]] LabelSet proposition_of(Label label, Random& random) const;

  [[nodiscard]] LabelSet draw_reach(Label here, Label goal, Random& random) const;
  [[nodiscard]] LabelSet draw_avoid(Label here, Random& random) const;

  const Recipe& recipe_;
  LabelSet all_;
  LabelSet named_;                          ///< all but the blank one
  std::vector<std::vector<int>> members_;   ///< the propositions of each label
  std::vector<LabelSet> having_;            ///< the labels of each proposition
  std::vector<std::vector<Label>> listed_;  ///< the same, for those that have any
  std::vector<std::vector<Label>> nearby_;  ///< for each label
  std::vector<int> fragile_;
};

}  // namespace genz
