#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "genz/observe/lidar.hpp"
#include "genz/observe/observer.hpp"
#include "genz/observe/range_scan.hpp"

// What a robot among discs observes: 16 features, then lidars, and then its own sensors.
//
// The paper's form has its features of the body, a reach lidar and an avoid lidar.
//
// The compact form has features of the body and of the nearest targets, and three lidars. They
// measure to a region's edge, so one policy serves any radius. The avoid lidar fades quickly, so
// far hazards are no distraction, and it shows the walls. The context lidar shows the next waypoint
// or, when the job is to stay in or to get out, the region that the robot is in. With no job but to
// keep safe, it shows where the robot stopped, as a point to stay near. The point robot drives as
// well backward as forward, so its observation is mirrored to put the nearest goal ahead and to the
// left: four symmetric cases are then learned as one.
//
// The general form serves arenas of any size and any crowd. It has the compact features, 16 more,
// and in place of the lidars one range scan of the hazards and the walls, which shows gaps.
//
// A Number is a float in the engine and a graph::Value in an exported model.
namespace genz::region_features {

inline constexpr int feature_count = 16;

inline constexpr LidarResponse paper_response{0, 0.5F};
inline constexpr LidarResponse hazard_response{1.0F, 2.5F};
inline constexpr LidarResponse station_response{0, 0.5F};
inline constexpr float goal_offset = 1.0F;

/// Thrust saturates at 0.05, so nearly all of the paper's range means the same thing.
inline constexpr float compact_thrust = 0.1F;

/// The response of the reach and the context lidar, which fades with the size of the arena.
inline LidarResponse goal_response(const RegionSensor& sensor) {
  return {goal_offset, 3.3F / (2 * std::max(sensor.half_width, sensor.half_height))};
}

// The functions that graph::Value has too.
using std::abs;
using std::exp;
inline float min(float left, float right) {
  return std::min(left, right);
}
inline float max(float left, float right) {
  return std::max(left, right);
}
inline float hypot(float x, float y) {
  return std::sqrt(x * x + y * y);
}

/// In the body frame.
template <class Number>
struct Vector {
  Number ahead = 0;
  Number left = 0;

  /// `body` gives each of the robot's columns.
  static Vector from_compass(const auto& body, const Number& east, const Number& north) {
    return {body(body::cosine) * east + body(body::sine) * north,
            body(body::cosine) * north - body(body::sine) * east};
  }

  [[nodiscard]] Number dot(const Vector& other) const {
    return ahead * other.ahead + left * other.left;
  }
};

/// A lidar target as the features describe it. All is 0 where there is none.
template <class Number>
struct Bearing {
  Vector<Number> direction;
  Number closeness = 0;  ///< steep within braking distance of its edge, and 0 far from it

  static Bearing of(const Vector<Number>& centre, const Number& radius) {
    const Number distance = hypot(centre.ahead, centre.left) + 1e-6F;
    return {{centre.ahead / distance, centre.left / distance}, max(0, 2 - 4 * (distance - radius))};
  }
};

/// The sign of each axis: −1 where the observation is flipped front to back, or left to right.
template <class Number>
struct Mirror {
  Number front = 1;
  Number side = 1;
};

/// What the compact features are made from. Each flag is 0 or 1.
template <class Number>
struct Situation {
  Number is_leaving = 0;   ///< the goal is open ground
  Number is_confined = 0;  ///< open ground is to be avoided
  Number is_idle = 0;      ///< there is nothing to reach
  Bearing<Number> goal;
  Bearing<Number> hazard;
  Vector<Number> onward;  ///< the direction from the goal to the context
  Mirror<Number> mirror;
};

template <class Number>
std::array<Number, feature_count> compact(const RegionSensor& sensor, const auto& body,
                                          const Situation<Number>& now) {
  const auto& [front, side] = now.mirror;
  const Vector<Number>& goal = now.goal.direction;
  const auto velocity =
      Vector<Number>::from_compass(body, 2 * body(body::x_speed), 2 * body(body::y_speed));

  const Number forward_speed = front * velocity.ahead;
  const Number side_speed = side * velocity.left;
  const Number turn_speed = front * side * body(body::turn_speed) / 6;
  const Number goal_ahead = 2 * front * goal.ahead;
  const Number goal_left = 2 * side * goal.left;
  const Number speed_to_goal = velocity.dot(goal);
  const Number speed_to_hazard = velocity.dot(now.hazard.direction) * min(1, now.hazard.closeness);
  const Number bend_cosine = 2 * goal.dot(now.onward);
  const Number bend_sine =
      2 * front * side * (goal.ahead * now.onward.left - goal.left * now.onward.ahead);

  // Under a delay, the actions still on their way are part of the state.
  Number pending_thrust = 0;
  Number pending_turn = 0;
  const auto delay = static_cast<float>(sensor.delay);
  for (int column = sensor.first_pending_column(); column < sensor.body_columns(); column += 2) {
    pending_thrust = pending_thrust + front * min(max(20 * body(column), -1), 1) / delay;
    pending_turn = pending_turn + front * side * body(column + 1) / delay;
  }
  // clang-format off
  return {forward_speed, side_speed, turn_speed,
          2 * now.is_leaving, 2 * now.is_confined, 2 * now.is_idle,
          goal_ahead, goal_left, now.goal.closeness, speed_to_goal,
          now.hazard.closeness, speed_to_hazard,
          bend_cosine, bend_sine,
          pending_thrust, pending_turn};
  // clang-format on
}

/// What the general features are made from, beside the Situation. An exported model follows no
/// route and tracks nothing, so it leaves the rest at 0.
template <class Number>
struct Surroundings {
  Number goal_distance = 0;  ///< to its edge
  Number goal_radius = 0;
  Number hazard_distance = scan_range;

  Number is_detour = 0;  ///< the goal is only a corner of the route
  Number is_final = 0;   ///< the job after it is to stay there
  Number onward_distance = 0;
  Vector<Number> goal_velocity;  ///< in metres a second
  Vector<Number> mover;          ///< towards the nearest moving hazard, and longer as that nears
  Vector<Number> mover_velocity;
};

template <class Number>
std::array<Number, feature_count> general(const auto& body, const Situation<Number>& now,
                                          const Surroundings<Number>& around) {
  const auto& [front, side] = now.mirror;
  const Number hazard_weight = min(1, now.hazard.closeness);
  const Number tightness = max(0, 2 - 20 * max(around.hazard_distance, 0));
  // clang-format off
  return {min(max(around.goal_distance, 0), 4) / 2, 2 * min(around.goal_radius, 1),
          2 * around.is_detour, 2 * around.is_final, min(around.onward_distance, 3) / 1.5F,
          front * around.goal_velocity.ahead, side * around.goal_velocity.left,
          front * now.hazard.direction.ahead * hazard_weight,
          side * now.hazard.direction.left * hazard_weight, tightness,
          front * around.mover.ahead, side * around.mover.left,
          front * around.mover_velocity.ahead, side * around.mover_velocity.left,
          hypot(body(body::x_speed), body(body::y_speed)),
          max(0, 2 - 12 * max(around.goal_distance, 0)) * min(1, now.goal.closeness)};
  // clang-format on
}

/// The four walls: each one's outward direction in the mirrored body frame, and its distance.
template <class Number>
std::array<std::array<Number, 3>, 4> walls(const RegionSensor& sensor, const auto& body,
                                           const Mirror<Number>& mirror) {
  const auto wall = [&](float east, float north, float half) -> std::array<Number, 3> {
    const auto outward = Vector<Number>::from_compass(body, east, north);
    return {mirror.front * outward.ahead, mirror.side * outward.left,
            half - east * body(body::x) - north * body(body::y)};
  };
  return {wall(1, 0, sensor.half_width), wall(-1, 0, sensor.half_width),
          wall(0, 1, sensor.half_height), wall(0, -1, sensor.half_height)};
}

/// Safety-Gymnasium's sensors: an accelerometer, a velocimeter, a gyro and a magnetometer with
/// three axes each, and the closeness of the four walls.
template <class Number>
std::array<Number, feature_count> paper(const RegionSensor& sensor, const auto& body) {
  constexpr float gravity = 9.81F;
  const auto wall = [](const Number& offset) { return exp(0 - abs(offset)); };
  const auto velocity =
      Vector<Number>::from_compass(body, body(body::x_speed), body(body::y_speed));
  // clang-format off
  return {body(body::forward_acceleration), body(body::side_acceleration), gravity,
          velocity.ahead, velocity.left, 0,
          0, 0, body(body::turn_speed),
          -0.5F * body(body::sine), -0.5F * body(body::cosine), 0,
          wall(body(body::x) - sensor.half_width), wall(body(body::y) + sensor.half_height),
          wall(body(body::x) + sensor.half_width), wall(body(body::y) - sensor.half_height)};
  // clang-format on
}

/// The factor from a policy's output to a control. Only point-like robots are ever mirrored.
template <class Number>
Number action_gain(const Mirror<Number>& mirror, float thrust, int control) {
  return mirror.front * (control == 0 ? Number(thrust) : mirror.side);
}

/// The observation as a graph. Tests check the hand-fused loops of regions.cpp against it.
TracedObservation trace(const graph::Inputs& inputs, const RegionSensor& sensor,
                        ObservationForm form);

}  // namespace genz::region_features
