#pragma once

#include "genz/logic/monitor_state.hpp"

namespace genz {

/// A mission as a limit-deterministic Büchi automaton: each label has one edge, and an ε edge
/// commits to staying among some labels forever. The mission must outlive it.
class LimitAutomaton {
 public:
  static constexpr int dead = -1;

  struct Step {
    int target;
    bool accepting;
  };

  explicit LimitAutomaton(const Mission& mission);

  [[nodiscard]] int labels() const { return distances_.automaton().labels(); }

  /// Before position 0.
  [[nodiscard]] int start() const {
    return degeneralised_ ? degeneralised_->entry(0, 0) : Monitor::initial;
  }

  /// The most promising state for a trace, for starting or for when a run has died.
  [[nodiscard]] int state_of(const MonitorState& monitor) const;

  /// The state after the monitor's last label.
  [[nodiscard]] int follow(int state, const MonitorState& monitor) const;

  [[nodiscard]] Step next(int state, int label) const;

  /// Where a state's ε edge leads, or `dead` if it has none.
  [[nodiscard]] int jump(int state) const;

  /// Whether every continuation is accepted.
  [[nodiscard]] bool is_final(int state) const {
    return !degeneralised_ && state == Monitor::satisfied;
  }

  /// The fewest labels that take a state over an accepting edge.
  [[nodiscard]] int distance(int state) const {
    return is_staying(state) ? 1 : distances_.distance(state);
  }

 private:
  /// The states after a jump are numbered after the monitor's, in the same order.
  [[nodiscard]] bool is_staying(int state) const {
    return !degeneralised_ && state >= monitor_.states();
  }

  const Monitor& monitor_;
  std::shared_ptr<const DegeneralisedAutomaton> degeneralised_;  ///< null if the monitor suffices
  const AcceptanceDistances& distances_;
  std::vector<LabelSet> stays_;  ///< the labels that each state's ε edge commits to, if any
  bool persists_;                ///< it has an `FG` part, which only an ε edge can accept
};

}  // namespace genz
