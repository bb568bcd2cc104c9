#include "genz/logic/limit_automaton.hpp"

namespace genz {

LimitAutomaton::LimitAutomaton(const Mission& mission)
    : monitor_(mission.monitor()),
      degeneralised_(mission.goals().empty() && mission.can_hold(Monitor::initial)
                         ? nullptr
                         : mission.degeneralised()),
      distances_(degeneralised_ ? degeneralised_->distances() : mission.settling()),
      persists_(mission.persistence()) {
  for (int state = 0; state < monitor_.states() && !degeneralised_; ++state) {
    LabelSet loops;
    for (int label = 0; label < labels(); ++label)
      loops[label] = monitor_.next(state, label) == state;
    // Otherwise a jump is needed where only some of the labels that keep a state would do forever.
    const LabelSet lasting = monitor_.holding(state) & mission.persistence().value_or(loops);
    stays_.push_back(persists_ || lasting != loops ? lasting : LabelSet());
  }
}

int LimitAutomaton::state_of(const MonitorState& monitor) const {
  return degeneralised_ ? monitor.best_degeneralised_state() : monitor.state();
}

int LimitAutomaton::follow(int state, const MonitorState& monitor) const {
  const int target = next(state, monitor.label()).target;
  return target != dead ? target : state_of(monitor);
}

LimitAutomaton::Step LimitAutomaton::next(int state, int label) const {
  if (is_staying(state)) {
    const bool kept = stays_[state - monitor_.states()][label];
    return {kept ? state : dead, kept};
  }
  const Edge* edge = distances_.follow(state, label);
  if (edge == nullptr) return {dead, false};
  if (degeneralised_) return {edge->target, edge->marks != 0};
  const bool holds =
      edge->target == state && edge->marks != 0 && !persists_ && stays_[state].none();
  return {edge->target, holds || is_final(edge->target)};
}

int LimitAutomaton::jump(int state) const {
  return !degeneralised_ && !is_staying(state) && stays_[state].any() ? state + monitor_.states()
                                                                      : dead;
}

}  // namespace genz
