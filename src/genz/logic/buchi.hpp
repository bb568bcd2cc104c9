#pragma once

#include <optional>
#include <vector>

#include "genz/logic/explanation.hpp"
#include "genz/logic/monitor_state.hpp"

namespace genz {

/// A transition-based Büchi automaton that accepts exactly the traces that satisfy a formula, among
/// those made of the world's labels. Its first states are those of the Explanation, with the same
/// numbers, so state 0 is the initial one.
class BuchiAutomaton {
 public:
  /// Throws InputError if it is past the limits on an automaton's size.
  BuchiAutomaton(const Mission& mission, const Alphabet& alphabet);

  [[nodiscard]] int states() const { return distances_.automaton().states(); }
  [[nodiscard]] const AcceptanceDistances& distances() const { return distances_; }
  [[nodiscard]] bool is_deterministic() const;

  /// A state's edges, with the labels of parallel ones merged. The marked ones are accepting.
  [[nodiscard]] std::vector<Explanation::Transition> transitions(int state) const;

  [[nodiscard]] Subgoals subgoals(int state) const;

  /// The state for one of the monitor's that is initial or can hold.
  [[nodiscard]] int state_of(int monitor_state) const;

 private:
  Explanation explanation_;
  AcceptanceDistances distances_;
};

/// Follows one run of a BuchiAutomaton beside a trace.
///
/// While the formula can still hold, the monitor's state says which, and no automaton need be
/// built. After that the automaton may have to guess, so this keeps to one run while it lasts, and
/// then moves to the surviving run that is nearest to an accepting edge.
class BuchiRun {
 public:
  /// Reads the monitor's last label. `automaton` gives the BuchiAutomaton, if that is needed.
  void step(const MonitorState& monitor, const auto& automaton) {
    if (!monitor.is_decided() && !monitor.mission().can_hold(monitor.state()))
      advance(automaton(), monitor.label());
    monitor_state_ = monitor.state();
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
