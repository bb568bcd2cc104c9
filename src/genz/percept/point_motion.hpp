#pragma once

#include "genz/percept/percepts.hpp"
#include "genz/percept/point_robot.hpp"

namespace genz::point_robot {

/// Thrust and turn rate, each as a share of its greatest.
struct Effort {
  float thrust = 0;
  float turn = 0;

  /// `action` is one environment's row.
  static Effort of(ColumnView action);
  void write_to(ColumnView action) const;
};

/// In steps. Drag is in proportion to speed, so with no thrust the robot coasts for this many
/// times its speed.
inline constexpr float coasting_steps = physics::mass / physics::slide_damping / step_time;

inline constexpr float top_turn_rate =  ///< in radians a step
    physics::gear * physics::force_limit / physics::turn_damping * step_time;

struct Target {
  Point position;
  Point velocity;       ///< in metres a step
  float turn_rate = 0;  ///< of the velocity, in radians a step
};

/// The robot's motion in closed form, for planning manoeuvres.
///
/// With m·c̈ = F − D·ẋ for its centre of mass c and its origin x, the point x + (m / D)·ċ changes
/// at the rate F / D. That is where the robot would coast to. So this *rest point* drives like a
/// unicycle with no inertia, and the robot trails after it.
struct Motion {
  explicit Motion(const Percept& percept);

  /// Holds an effort for at most `longest_stride` steps. If it is for more than one, the turn must
  /// be −1, 0 or 1, since the servo is rough in between.
  void advance(Effort effort, int steps);

  /// In metres a step.
  [[nodiscard]] Point velocity() const { return 1 / coasting_steps * (rest - position); }

  /// The thrust that comes nearest to ending the forward motion in this many steps.
  [[nodiscard]] float braking_thrust(int steps) const;

  /// The effort that brings the robot to a target and keeps it there, driving backward if that
  /// takes less turning. If it `hurries`, it brakes as late as it can. Otherwise it only ever
  /// coasts towards the target, which is slower but keeps to a straight line.
  [[nodiscard]] Effort effort_toward(const Target& target, bool hurries) const;

  static constexpr int longest_stride = 4;

  Point position;
  Point heading;  ///< a unit vector
  Point rest;
  float turn_rate;  ///< in radians a step
};

inline Motion::Motion(const Percept& percept)
    : position(percept.position()),
      heading{percept.body(body::cosine), percept.body(body::sine)},
      turn_rate(step_time * percept.body(body::turn_speed)) {
  const Point swing =
      static_cast<float>(physics::mass_offset) * percept.body(body::turn_speed) * heading.left();
  const Point speeds{percept.body(body::x_speed), percept.body(body::y_speed)};
  rest = position + coasting_steps * step_time * (speeds + swing);
}

}  // namespace genz::point_robot
