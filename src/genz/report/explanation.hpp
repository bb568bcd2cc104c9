#pragma once

#include <string>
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
  };

  explicit Explanation(const Mission& mission);

  /// The state after each label of a trace, on one of its runs; −1 once that has ended.
  [[nodiscard]] std::vector<int> walk(const std::vector<Label>& trace) const;

  bool patrols;  ///< marks end rounds; otherwise they are labels that could be held forever
  std::vector<State> states;
};

/// How the formula was read, its automaton, and its subgoals state by state.
std::string explanation_text(const Mission& mission, const Alphabet& alphabet);

inline constexpr std::size_t drawn_state_limit = 64;

/// The automaton as an SVG. Throws InputError if it is too large to be worth drawing.
std::string automaton_picture(const Mission& mission, const Alphabet& alphabet);

}  // namespace genz
