#pragma once

#include <tuple>

#include "genz/logic/monitor_state.hpp"

namespace genz {

/// Follows one run of a mission's automata beside a trace, and offers the subgoals that lead on.
/// A new one has seen nothing, not even position 0.
class SubgoalTracker {
 public:
  /// Moves to where the monitor now is, and says whether that calls for a new subgoal.
  bool follow(const MonitorState& monitor);

  /// Equal for trackers of one mission that offer the same subgoals, now and later.
  [[nodiscard]] std::tuple<bool, int, bool> position() const {
    return {degeneralised_ != nullptr, state_, holding_};
  }

  /// Whether there is nothing left to do but to keep things as they are.
  [[nodiscard]] bool is_holding() const { return holding_; }

  /// What to avoid when there is nothing to reach.
  [[nodiscard]] LabelSet hazards(const MonitorState& monitor) const;

  /// While holding, these are the ways back for an agent that cannot stay where it is.
  [[nodiscard]] Subgoals subgoals() const;
  [[nodiscard]] Subgoals detours() const { return distances_->detours(state_); }

  /// `monitor` has been restored already.
  void archive(Archive& archive, const MonitorState& monitor);

 private:
  std::shared_ptr<const DegeneralisedAutomaton> degeneralised_;
  const AcceptanceDistances* distances_ = nullptr;
  int state_ = 0;
  bool holding_ = false;
  LabelSet unsettling_;  ///< while holding, the labels that would end it
};

}  // namespace genz
