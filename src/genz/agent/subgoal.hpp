#pragma once

#include <optional>

#include "genz/percept/percepts.hpp"

namespace genz {

/// What a policy is asked to do: somewhere to reach and something to avoid. With nothing to reach,
/// the job is to stay safe.
struct Subgoal {
  LabelSet reach;
  LabelSet avoid;
  int waypoint = nowhere;  ///< one place to reach, which counts even if its label is avoided
  int next_waypoint = nowhere;

  /// The label that the waypoint is on the way to, for a policy that knows only labels.
  std::optional<Label> destination;

  // Where there is no map, what comes next, if that changes how to act.
  bool then_stays = false;  ///< the next job is to stay within `reach`
  LabelSet later;           ///< a later goal, which a wrong way into `reach` could lose

  [[nodiscard]] bool has_goal() const { return waypoint != nowhere || reach.any(); }

  /// The same in a world that ends on these labels. They are hazards unless they are the goal, and
  /// nothing can stay on one.
  [[nodiscard]] Subgoal avoiding(const LabelSet& final_labels) const {
    Subgoal result = *this;
    result.then_stays = then_stays && (reach & ~final_labels).any();
    if (result.then_stays) result.reach &= ~final_labels;
    result.avoid |= final_labels & ~result.reach;
    return result;
  }

  bool operator==(const Subgoal&) const = default;
};

/// Where a route goes next, while an obstacle lies between the robot and its waypoint.
struct Detour {
  Point corner;     ///< the furthest point of the route that is in a clear line from the robot
  Point onward;     ///< a point of the route some way after that
  float length;     ///< of the rest of the route
  float speed = 0;  ///< in a building: the most that suits the route from here, in metres a second
};

}  // namespace genz
