#pragma once

#include "genz/agent/subgoal.hpp"
#include "genz/methods/genz/recipe.hpp"

namespace genz {

/// Draws subgoals whose parts are sets of labels, of the shapes that formulas give: a proposition,
/// its negation, and conjunctions and disjunctions of those. Threads share it.
class LabelSets {
 public:
  /// Both must outlive it.
  LabelSets(const Alphabet& alphabet, const Recipe& recipe);

  /// Each proposition is as likely as another, however many labels it is split into.
  [[nodiscard]] Label draw_goal(Label here, Random& random) const;

  /// Usually a subgoal that `goal` would complete; sometimes one to stay, to leave or to keep safe.
  [[nodiscard]] Subgoal draw(Label here, Label goal, Random& random) const;

  /// Goals that can be lost. Some subgoals have one of these as their `later`.
  std::vector<LabelSet> fragile;

 private:
  [[nodiscard]] const LabelSet& any_proposition(Random& random) const {
    return having_[random.below(having_.size())];
  }

  /// The labels that share one of this label's propositions; just itself if it has none.
  [[nodiscard]] LabelSet proposition_of(Label label, Random& random) const;

  [[nodiscard]] LabelSet draw_reach(Label goal, Random& random) const;
  [[nodiscard]] LabelSet draw_avoid(Label here, Random& random) const;

  const Recipe& recipe_;
  LabelSet all_;
  LabelSet named_;                          ///< all but the blank one
  std::vector<std::vector<int>> members_;   ///< the propositions of each label
  std::vector<LabelSet> having_;            ///< the labels of each proposition
  std::vector<std::vector<Label>> listed_;  ///< the same, for those that have any
};

}  // namespace genz
