#pragma once

#include "genz/agent/subgoal.hpp"
#include "genz/logic/monitor_state.hpp"

namespace genz {

/// Whether the formula would hold on a label if it came next, but not on the blank one after it.
bool must_stay(const MonitorState& monitor, Label label, const Alphabet& alphabet);

/// How the labels that lead on become the goals that `greedy` offers a policy. By default, each
/// label is a goal, as in the paper.
struct GoalRules {
  /// Leaves out the labels that would end the episode with the formula unfinished.
  [[nodiscard]] Subgoals viable(Subgoals offered, const MonitorState& monitor) const;

  void append_goals(const Subgoals& offered, const MonitorState& monitor, const Alphabet& alphabet,
                    std::vector<Subgoal>& goals) const;

  /// A goal is all the labels that lead to one state, and says whether the agent is to stay there.
  bool has_sets = false;

  LabelSet final_labels;  ///< the world ends its episode on these
};

}  // namespace genz
