#pragma once

#include <optional>

#include "genz/agent/agent.hpp"
#include "genz/agent/subgoal.hpp"
#include "genz/plan/route.hpp"

namespace genz {

/// Leads one robot among discs along a route to its subgoal, in training and in use. Where the
/// dynamics are known, it can also take the controls: to park, or when the policy has stalled.
class Navigator {
 public:
  explicit Navigator(const RegionSensor& sensor);

  /// Finds a route to the subgoal's waypoint, or out to open ground if that is the job. Says
  /// whether there is a way; with nothing to reach, there always is.
  bool set_subgoal(const Percept& percept, const Subgoal& subgoal);

  /// Finds a new route to the same place, from where the robot is now.
  bool reroute(const Percept& percept);

  /// Moves on along the route. Gives nothing once the way to its end is clear.
  std::optional<Detour> detour(const Percept& percept);

  /// Whether reroute() is due: the last detour() found the route out of sight, or out of date.
  [[nodiscard]] bool is_lost() const { return own_.is_lost; }

  /// As Planner::steer. `stays` says that the robot is to stop in the waypoint.
  Driver steer(const Percept& percept, ColumnView action, bool stays, bool may_recover);

  [[nodiscard]] const Route& route() const { return route_; }

  void archive(Archive& archive) { archive(obstacles_, route_, own_); }

 private:
  struct State {
    Subgoal subgoal;
    int target = nowhere;  ///< the circle at which the route ends, unless that is on open ground
    std::size_t corner = 0;
    int decisions_left = 0;  ///< until the route is out of date
    bool is_lost = false;

    float mark = INFINITY;  ///< the remaining length at which it will have made progress
    int stalled_steps = 0;
    bool is_recovering = false;
  };

  bool route_to_open_ground(const Percept& percept);
  [[nodiscard]] bool can_see(Point from, std::size_t point, float share) const;
  [[nodiscard]] bool is_on_last_segment() const { return own_.corner + 1 >= route_.points.size(); }
  void watch_progress(const Percept& percept);
  void park(const Percept& percept, ColumnView action);
  void drive_into(const Percept& percept, int circle, ColumnView action, bool hurries = true) const;

  const RegionSensor& sensor_;
  Obstacles obstacles_;
  Route route_;
  State own_;
};

}  // namespace genz
