#include "genz/logic/limit_automaton.hpp"

#include <algorithm>

namespace genz {

LimitAutomaton::LimitAutomaton(const Mission& mission)
    : monitor_(mission.monitor()),
      patrol_(mission.goals().empty() && mission.can_hold(Monitor::initial) ? nullptr : mission.patrol()),
      course_(patrol_ ? patrol_->course() : mission.settling()) {
  // A jump is needed where only some of the labels that keep a state would do forever.
  for (int state = 0; state < monitor_.states() && !patrol_; ++state) {
    LabelSet loops;
    for (int label = 0; label < labels(); ++label) loops[label] = monitor_.next(state, label) == state;
    const LabelSet holding = loops & monitor_.holding(state);
    jumps_.push_back(holding.any() && holding != loops);
  }
}

int LimitAutomaton::state_of(const Tracker& tracker) const {
  if (!patrol_) return tracker.state();
  return std::ranges::min(tracker.patrol_states(), {}, [&](int state) { return course_.distance(state); });
}

int LimitAutomaton::follow(int state, const Tracker& tracker) const {
  const int target = next(state, tracker.label()).target;
  return target != dead ? target : state_of(tracker);
}

LimitAutomaton::Step LimitAutomaton::next(int state, int label) const {
  const int own = is_staying(state) ? state - monitor_.states() : state;
  const Edge* edge = course_.follow(own, label);
  if (edge == nullptr) return {dead, false};
  if (patrol_) return {edge->target, edge->marks != 0};
  const bool holds = edge->target == own && edge->marks != 0;
  if (is_staying(state)) return {holds ? state : dead, holds};
  return {edge->target, is_final(edge->target) || (holds && !jumps_[own])};
}

int LimitAutomaton::jump(int state) const {
  return !patrol_ && !is_staying(state) && jumps_[state] ? state + monitor_.states() : dead;
}

}  // namespace genz
