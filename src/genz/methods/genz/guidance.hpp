#pragma once

#include <utility>

#include "genz/agent/shield.hpp"
#include "genz/env/vector_env.hpp"
#include "genz/percept/region_tracker.hpp"
#include "genz/plan/navigator.hpp"

namespace genz {

/// What `lookahead` puts round a policy among discs, for training: the tracker, routes and the
/// shield. A policy that has never met them cuts the corners of routes, and pushes against the
/// shield for ever.
class Guidance {
 public:
  /// The world and the percepts must outlive it.
  Guidance(const WorldSpec& world, const Percepts& sensed);

  [[nodiscard]] const Percepts& estimates() const {
    return tracker_ ? tracker_->estimates() : sensed_;
  }

  void start_episode(int env);

  /// Says whether the subgoal has a route.
  bool set_subgoal(int env, const Subgoal& subgoal);

  std::optional<Detour> detour(int env);

  /// Takes one step of the simulator, with the shield between it and the proposed actions.
  void step(VectorEnv& simulator, ColumnView proposals, std::span<const std::uint8_t> active);

  /// How many of an environment's actions the shield has replaced since the last call.
  int take_interventions(int env) { return std::exchange(interventions_[env], 0); }

 private:
  const RegionSensor& sensor_;
  const Percepts& sensed_;
  std::optional<RegionTracker> tracker_;
  std::vector<Navigator> navigators_;
  std::vector<std::unique_ptr<Shield>> shields_;
  std::vector<std::uint8_t> is_new_;
  std::vector<int> interventions_;
  std::vector<int> stepped_;
  Columns actions_;
};

}  // namespace genz
