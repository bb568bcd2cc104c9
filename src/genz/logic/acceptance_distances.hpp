#pragma once

#include <limits>
#include <vector>

#include "genz/logic/automaton.hpp"

namespace genz {

/// A subgoal for each label of `reach`: reach it, and meet none of `avoid` on the way.
struct Subgoals {
  LabelSet reach;
  LabelSet avoid;
};

/// Each state's distance to acceptance, in an automaton with one mark, and the subgoals that reduce
/// it. Every edge leads to a state from which marked edges can be taken forever.
class AcceptanceDistances {
 public:
  static constexpr int unreachable = std::numeric_limits<int>::max() / 2;

  /// Drops the edges of `marked` that lead to no accepting run.
  AcceptanceDistances(const Automaton& marked, int start);

  [[nodiscard]] const Automaton& automaton() const { return automaton_; }

  /// The fewest labels that take a state over a marked edge.
  [[nodiscard]] int distance(int state) const { return distance_[state]; }

  /// The most promising edge for a label, or null if the label ends the run.
  [[nodiscard]] const Edge* follow(int state, int label) const;

  /// The labels that end the run.
  [[nodiscard]] LabelSet fatal(int state) const { return automaton_.fatal(state); }

  /// The labels that are a step toward a marked edge. Each avoids what is fatal or a setback.
  [[nodiscard]] Subgoals subgoals(int state) const;

  /// For when no subgoal can be reached: every label that leads on at all, setbacks too,
  /// avoiding only what is fatal.
  [[nodiscard]] Subgoals detours(int state) const;

 private:
  /// The labels that bring a marked edge nearer.
  [[nodiscard]] LabelSet advancing(int state) const;
  [[nodiscard]] int distance_after(const Edge& edge) const {
    return edge.marks != 0 ? 0 : distance_[edge.target];
  }

  Automaton automaton_;
  std::vector<int> distance_;
  std::vector<int> depth_;  ///< the fewest labels that lead to each state from the start
};

}  // namespace genz
