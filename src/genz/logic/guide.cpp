#include "genz/logic/guide.hpp"

#include <utility>

namespace genz {

bool Guide::follow(const Tracker& tracker) {
  const Mission& mission = tracker.mission();
  if (mission.can_hold(tracker.state()) || tracker.is_decided()) {
    const bool holding = tracker.is_decided() || tracker.is_repeatable();
    const bool moved = course_ == nullptr || state_ != tracker.state() || holding != holding_;
    if (!moved) return false;
    patrol_ = nullptr;
    course_ = &mission.settling();
    state_ = tracker.state();
    holding_ = holding;
    unsettling_ = first_labels(course_->automaton().labels()) &
                  (~mission.monitor().holding(state_) | mission.monitor().restarting(state_));
    if (tracker.is_decided()) unsettling_.reset();
    return true;
  }
  holding_ = false;
  if (const Edge* edge = patrol_ ? course_->follow(state_, tracker.label()) : nullptr)
    return std::exchange(state_, edge->target) != edge->target;

  // The run that was being followed has ended, or there was none: take the best that is left.
  patrol_ = tracker.patrol();
  course_ = &patrol_->course();
  state_ = tracker.best_patrol_state();
  return true;
}

LabelSet Guide::hazards(const Tracker& tracker) const {
  return holding_ && !tracker.is_decided() ? unsettling_ : tracker.hazards();
}

Subgoals Guide::subgoals() const {
  const Subgoals offered = course_->subgoals(state_);
  const bool pointless = holding_ && (unsettling_.none() || offered.avoid == unsettling_);
  return pointless ? Subgoals() : offered;
}

}  // namespace genz
