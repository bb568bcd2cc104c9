#include "genz/plan/navigator.hpp"

#include <numbers>
#include <ranges>

#include "genz/percept/point_motion.hpp"

namespace genz {
namespace {

using point_robot::Effort;
using point_robot::Motion;

// Each in steps at the robot's top speed.
constexpr float onward_reach = 35;    ///< how far past the next corner the policy is shown
constexpr float parking_reach = 35;   ///< from here on, the way to a stop is the planner's
constexpr float least_progress = 8;   ///< that a policy must make in `stall_steps`
constexpr float recovery_reach = 25;  ///< how far the planner then takes the robot

/// Long enough to brake from top speed, turn and come back.
constexpr int stall_steps = 2.5F * point_robot::coasting_steps;

/// Estimates of restless discs change, so a route is renewed after this many decisions. An
/// episode's first has had no chance to see them move.
constexpr int route_lifetime = 8;

/// The share of a moving region's radius by which a parked robot cuts its orbit short.
constexpr float orbit_saving = 0.6F;

}  // namespace

Navigator::Navigator(const RegionSensor& sensor) : sensor_(sensor), obstacles_(sensor) {}

bool Navigator::set_subgoal(const Percept& percept, const Subgoal& subgoal) {
  own_ = {subgoal};
  return reroute(percept);
}

bool Navigator::reroute(const Percept& percept) {
  const Subgoal& subgoal = own_.subgoal;
  const bool was_on_route = !route_.points.empty() && own_.mark < INFINITY;
  const float length_before = was_on_route
                                  ? distance(percept.position(), route_.points[own_.corner]) +
                                        route_.length_from(own_.corner)
                                  : 0;
  obstacles_.find(percept, subgoal.avoid, subgoal.waypoint);
  route_.points.clear();
  own_.corner = 1;
  own_.is_lost = false;
  const bool is_unsure = std::ranges::any_of(
      obstacles_.movers(), [](const Obstacles::Mover& mover) { return mover.arm == Point(); });
  own_.decisions_left = is_unsure ? 1 : route_lifetime;

  if (subgoal.waypoint != nowhere) {
    // A place's largest circle may be cut off, or lie outside the arena.
    const RegionSensor::Place& place = sensor_.places[subgoal.waypoint];
    for (int index = 0; index < place.circles && route_.points.empty(); ++index) {
      own_.target = place.first_circle + index;
      const Point end = sensor_.circle(percept, own_.target).centre();
      route_.find(obstacles_, {percept.position(), end}, sensor_.clearance_unit());
    }
  } else if (subgoal.reach[sensor_.ground] && percept.place() != nowhere) {
    route_to_open_ground(percept);
  } else {
    return true;
  }
  if (was_on_route) own_.mark += route_.length_from(0) - length_before;
  return !route_.points.empty();
}

/// Tries points just outside the discs that the robot is among, nearest first.
bool Navigator::route_to_open_ground(const Percept& percept) {
  constexpr int directions = 12;
  const RegionSensor::Group& group = sensor_.groups[sensor_.places[percept.place()].group];
  const Point here = percept.position();
  std::vector<Point> exits;
  for (int disc = 0; disc < group.discs; ++disc) {
    const Circle circle = sensor_.circle(percept, group.first_circle + disc);
    Point outward = (here - circle.centre() + Point{1e-6F, 0}).unit();
    for (int direction = 0; direction < directions; ++direction) {
      const Point exit = circle.centre() + (circle.radius + 3 * sensor_.top_speed) * outward;
      if (sensor_.place_at(percept, group, exit) == nowhere &&
          obstacles_.clearance(exit) > sensor_.top_speed)
        exits.push_back(exit);
      outward = outward.turned(Point::at_angle(2 * std::numbers::pi_v<float> / directions));
    }
  }
  std::ranges::stable_sort(exits, {}, [&](Point exit) { return distance(here, exit); });
  return std::ranges::any_of(exits | std::views::take(directions), [&](Point exit) {
    return route_.find(obstacles_, {here, exit}, sensor_.clearance_unit());
  });
}

/// With this share of the route's clearance.
bool Navigator::can_see(Point from, std::size_t point, float share) const {
  return is_clear(obstacles_, route_.movers, {from, route_.points[point]},
                  share * route_.clearance);
}

std::optional<Detour> Navigator::detour(const Percept& percept) {
  std::vector<Point>& points = route_.points;
  const bool has_goal = own_.subgoal.waypoint != nowhere;
  if (sensor_.is_restless() && has_goal && --own_.decisions_left < 0) own_.is_lost = true;
  if (points.empty()) return std::nullopt;
  if (sensor_.is_restless()) {
    obstacles_.find(percept, own_.subgoal.avoid, own_.subgoal.waypoint);
    if (has_goal) points.back() = sensor_.circle(percept, own_.target).centre();
  }

  // It takes a clearer view to move on to a corner than to keep to one.
  const Point here = percept.position();
  const std::size_t before = own_.corner;
  while (!is_on_last_segment() && can_see(here, own_.corner + 1, 0.5F)) ++own_.corner;
  if (own_.corner == before && !can_see(here, own_.corner, 0.1F)) own_.is_lost = true;
  if (is_on_last_segment()) return std::nullopt;

  Detour detour{points[own_.corner], points.back(),
                distance(here, points[own_.corner]) + route_.length_from(own_.corner)};
  float left = onward_reach * sensor_.top_speed;
  for (std::size_t end = own_.corner + 1; end < points.size() && left > 0; ++end) {
    const LineSegment segment{points[end - 1], points[end]};
    const float length = distance(segment.from, segment.to) + 1e-6F;
    detour.onward = segment.at(std::min(1.0F, left / length));
    left -= length;
  }
  return detour;
}

Driver Navigator::steer(const Percept& percept, ColumnView action, bool stays, bool may_recover) {
  if (!sensor_.has_known_dynamics) return Driver::policy;
  if (!own_.subgoal.has_goal()) {
    park(percept, action);
    return Driver::parking;
  }
  if (route_.points.empty()) return Driver::policy;
  if (stays && is_on_last_segment()) {
    const Point here = percept.position();
    const float left = gap(sensor_.circle(percept, own_.target), {here.x, here.y});
    if (left < parking_reach * sensor_.top_speed) {
      drive_into(percept, own_.target, action);
      return Driver::approach;
    }
  }
  if (!may_recover) return Driver::policy;
  watch_progress(percept);
  if (!own_.is_recovering) return Driver::policy;
  if (is_on_last_segment() && own_.target != nowhere) {
    drive_into(percept, own_.target, action, false);
  } else {
    Motion(percept).effort_toward({route_.points[own_.corner]}, false).write_to(action);
  }
  return Driver::recovery;
}

/// The policy and the planner take turns, whenever the one that is driving stalls.
void Navigator::watch_progress(const Percept& percept) {
  const float left =
      distance(percept.position(), route_.points[own_.corner]) + route_.length_from(own_.corner);
  const bool has_progressed = left < own_.mark;
  if (!has_progressed && ++own_.stalled_steps < (own_.is_recovering ? 4 : 1) * stall_steps) return;
  own_.is_recovering = !has_progressed && !own_.is_recovering;
  own_.stalled_steps = 0;
  own_.mark = left - (own_.is_recovering ? recovery_reach : least_progress) * sensor_.top_speed;
}

/// Stops where it is if that is well within what is allowed, and else makes for its place's middle.
void Navigator::park(const Percept& percept, ColumnView action) {
  const Motion now(percept);
  const bool is_settled = distance(now.position, now.rest) < 1e-3F;
  const Effort stop{now.braking_thrust(4), 0};
  if (percept.place() == nowhere || !own_.subgoal.avoid[sensor_.ground]) {
    return (is_settled ? Effort() : stop).write_to(action);
  }
  const RegionSensor::Place& place = sensor_.places[percept.place()];
  const int nearest = std::ranges::min(
      std::views::iota(place.first_circle, place.first_circle + place.circles), {}, [&](int index) {
        return gap(sensor_.circle(percept, index), {now.position.x, now.position.y});
      });
  if (sensor_.groups[place.group].travel > 0) return drive_into(percept, nearest, action);

  if (sensor_.is_restless() || percept.all.layout_changed)
    obstacles_.find(percept, own_.subgoal.avoid);
  // The label is certain, so a robot that has stopped inside has no need of the estimates.
  const float enough = std::min(sensor_.circles[nearest].radius / 3, 2 * sensor_.top_speed) -
                       RegionSensor::track(percept, nearest).error;
  if (is_settled || obstacles_.nearest({now.position, now.rest}).clearance >= enough)
    return Effort().write_to(action);
  drive_into(percept, nearest, action);
}

void Navigator::drive_into(const Percept& percept, int circle, ColumnView action,
                           bool hurries) const {
  const Circle target = sensor_.circle(percept, circle);
  const Point arm = RegionSensor::track(percept, circle).arm;
  const float turn_rate = sensor_.group_of(circle).turn_rate;
  const Point own_arm = std::max(0.0F, arm.length() - orbit_saving * target.radius) * arm.unit();
  Motion(percept)
      .effort_toward({target.centre() - arm + own_arm, turn_rate * own_arm.left(), turn_rate},
                     hurries)
      .write_to(action);
}

}  // namespace genz
