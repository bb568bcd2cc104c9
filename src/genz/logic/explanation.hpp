#pragma once

#include <vector>

#include "genz/logic/mission.hpp"

namespace genz {

/// The automaton that the agent steers by, with its states numbered from the start.
struct Explanation {
  struct Transition {
    int target;
    bool marked;
    LabelSet labels;
  };

  struct State {
    std::vector<Transition> transitions;
    LabelSet violating;
    LabelSet holding;  ///< the labels that keep the formula holding in this state
    Subgoals subgoals;
    bool satisfied = false;
    bool has_way = true;  ///< false if no continuation is satisfied or holding
  };

  explicit Explanation(const Mission& mission);

  /// The state after each label of a trace, on one of its runs; −1 once that has ended.
  [[nodiscard]] std::vector<int> walk(const std::vector<Label>& trace) const;

  bool is_degeneralised;  ///< it shows the degeneralised automaton, and not the monitor
  std::vector<State> states;
  std::vector<int> originals;  ///< each state's number in the automaton that is shown
};

}  // namespace genz
