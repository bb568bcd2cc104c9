#include "genz/methods/genz/guidance.hpp"

namespace genz {

Guidance::Guidance(const WorldSpec& world, const Percepts& sensed)
    : sensor_(std::get<RegionSensor>(world.sensor)),
      sensed_(sensed),
      is_new_(sensed.size()),
      interventions_(sensed.size()),
      actions_(world.actions.size, sensed.size()) {
  if (RegionTracker::is_needed(sensor_)) tracker_.emplace(sensor_, sensed.size());
  for (int env = 0; env < sensed.size(); ++env) {
    navigators_.emplace_back(sensor_);
    shields_.push_back(make_shield(world));
  }
}

void Guidance::start_episode(int env) {
  is_new_[env] = 1;
  if (!tracker_) return;
  tracker_->reset(env);
  tracker_->update(sensed_, {&env, 1});
}

bool Guidance::set_subgoal(int env, const Subgoal& subgoal) {
  const Percept percept{estimates(), env};
  if (shields_[env]) {
    LabelSet hazards = subgoal.avoid;
    if (subgoal.waypoint != nowhere) hazards.reset(sensor_.label_of(subgoal.waypoint));
    const SafetyRule rule{hazards};
    shields_[env]->set_rule(percept, rule, std::exchange(is_new_[env], 0) != 0);
  }
  return navigators_[env].set_subgoal(percept, subgoal);
}

std::optional<Detour> Guidance::detour(int env) {
  Navigator& navigator = navigators_[env];
  if (navigator.is_lost()) navigator.reroute({estimates(), env});
  return navigator.detour({estimates(), env});
}

void Guidance::step(VectorEnv& simulator, ColumnView proposals,
                    std::span<const std::uint8_t> active) {
  stepped_.clear();
  for (const int env : sensed_.every_env) {
    if (active[env] == 0) continue;
    stepped_.push_back(env);
    for (int control = 0; control < actions_.columns(); ++control)
      actions_[control][env] = proposals[control][env];
    if (shields_[env] && shields_[env]->filter({estimates(), env}, actions_.from_row(env)))
      ++interventions_[env];
  }
  simulator.step(actions_, active);
  if (tracker_) tracker_->update(sensed_, stepped_);
}

}  // namespace genz
