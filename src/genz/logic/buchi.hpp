#pragma once

#include <optional>
#include <vector>

#include "genz/logic/explanation.hpp"
#include "genz/logic/tracker.hpp"

namespace genz {

/// A transition-based Büchi automaton that accepts exactly the traces that satisfy a formula, among
/// those made of the world's labels. Its first states are those of the Explanation, with the same
/// numbers, so state 0 is the initial one.
class BuchiAutomaton {
 public:
  /// Throws InputError if it is past the limits on an automaton's size.
  BuchiAutomaton(const Mission& mission, const Alphabet& alphabet);

  [[nodiscard]] int states() const { return course_.automaton().states(); }
  [[nodiscard]] const Course& course() const { return course_; }
  [[nodiscard]] bool is_deterministic() const;

  /// A state's edges, with the labels of parallel ones merged. The marked ones are accepting.
  [[nodiscard]] std::vector<Explanation::Transition> transitions(int state) const;

  [[nodiscard]] Subgoals subgoals(int state) const;

  /// The state for one of the monitor's that is initial or can hold.
  [[nodiscard]] int state_of(int monitor_state) const;

 private:
  Explanation explanation_;
  Course course_;
};

/// Follows one run of a BuchiAutomaton beside a trace.
///
/// While the formula can still hold, the monitor's state says which, and no automaton need be
/// built. After that the automaton may have to guess, so this keeps to one run while it lasts, and
/// then moves to the surviving run that is nearest to an accepting edge.
class BuchiRun {
 public:
  /// Reads the tracker's last label. `automaton` gives the BuchiAutomaton, if that is needed.
  void step(const Tracker& tracker, const auto& automaton) {
    if (!tracker.is_decided() && !tracker.mission().can_hold(tracker.state()))
      advance(automaton(), tracker.label());
    monitor_state_ = tracker.state();
  }

  /// Empty once the formula is violated.
  [[nodiscard]] std::optional<int> state(const BuchiAutomaton& automaton) const;

  [[nodiscard]] int monitor_state() const { return monitor_state_; }

  void archive(Archive& archive) { archive(monitor_state_, followed_, reached_); }

 private:
  void advance(const BuchiAutomaton& automaton, Label label);

  int monitor_state_ = Monitor::initial;
  int followed_ = 0;
  std::vector<int> reached_;  ///< by any run; empty until there is a need to guess
};

}  // namespace genz
