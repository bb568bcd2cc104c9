#include "genz/logic/subgoal_tracker.hpp"

#include <utility>

namespace genz {

bool SubgoalTracker::follow(const MonitorState& monitor) {
  const Mission& mission = monitor.mission();
  if (mission.can_hold(monitor.state()) || monitor.is_decided()) {
    const bool holding = monitor.is_decided() || monitor.is_repeatable();
    const bool moved = distances_ == nullptr || state_ != monitor.state() || holding != holding_;
    if (!moved) return false;
    degeneralised_ = nullptr;
    distances_ = &mission.settling();
    state_ = monitor.state();
    holding_ = holding;
    unsettling_ = first_labels(distances_->automaton().labels()) &
                  (~mission.monitor().holding(state_) | mission.monitor().restarting(state_));
    if (monitor.is_decided()) unsettling_.reset();
    return true;
  }
  holding_ = false;
  if (const Edge* edge = degeneralised_ ? distances_->follow(state_, monitor.label()) : nullptr)
    return std::exchange(state_, edge->target) != edge->target;

  // The run that was being followed has ended, or there was none: take the best that is left.
  degeneralised_ = monitor.degeneralised();
  distances_ = &degeneralised_->distances();
  state_ = monitor.best_degeneralised_state();
  return true;
}

LabelSet SubgoalTracker::hazards(const MonitorState& monitor) const {
  return holding_ && !monitor.is_decided() ? unsettling_ : monitor.hazards();
}

Subgoals SubgoalTracker::subgoals() const {
  const Subgoals offered = distances_->subgoals(state_);
  const bool pointless = holding_ && (unsettling_.none() || offered.avoid == unsettling_);
  return pointless ? Subgoals() : offered;
}

void SubgoalTracker::archive(Archive& archive, const MonitorState& monitor) {
  bool started = distances_ != nullptr;
  bool cycling = degeneralised_ != nullptr;
  archive(started, cycling, state_, holding_, unsettling_);
  degeneralised_ = cycling ? monitor.degeneralised() : nullptr;
  distances_ = cycling   ? &degeneralised_->distances()
               : started ? &monitor.mission().settling()
                         : nullptr;
}

}  // namespace genz
