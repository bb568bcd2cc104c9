#pragma once

#include <array>
#include <numbers>

#include "genz/percept/percepts.hpp"

namespace genz {

/// The pose and the speeds of a differential-drive robot.
struct DriveState {
  // The body's columns after the usual ones.
  static constexpr int speed_column = body::column_count;
  static constexpr int first_pending_column = speed_column + 1;

  static DriveState of(const Percept& percept) {
    return {percept.position(), percept.body(body::heading), percept.body(speed_column),
            percept.body(body::turn_speed)};
  }

  void store(Percepts& percepts, int env) const {
    const Point ahead = Point::at_angle(heading);
    const std::array values{position.x,      position.y, heading, speed * ahead.x,
                            speed * ahead.y, turn_rate,  0.0F,    0.0F,
                            ahead.x,         ahead.y,    speed};
    for (int column = 0; const float value : values) percepts.body[column++][env] = value;
  }

  /// A point's offset, ahead and to the left.
  [[nodiscard]] Point offset_of(Point point) const {
    return (point - position).turned(Point::at_angle(-heading));
  }

  Point position;
  float heading = 0;
  float speed = 0;  ///< forward
  float turn_rate = 0;
};

/// Such a robot's size and limits, in metres, radians and seconds. Its commands are a forward speed
/// and a turn rate, which it follows as quickly as it can accelerate.
struct Drive {
  /// One control period later.
  [[nodiscard]] DriveState step(DriveState state, float speed, float turn_rate) const {
    const auto follow = [&](float& own, float wanted, float top, float change) {
      own += std::clamp(std::clamp(wanted, -top, top) - own, -change * period, change * period);
    };
    follow(state.speed, speed, top_speed, acceleration);
    follow(state.turn_rate, turn_rate, top_turn_rate, turn_acceleration);
    const float turn = state.turn_rate * period;
    state.position =
        state.position + state.speed * period * Point::at_angle(state.heading + turn / 2);
    state.heading += turn;
    if (constexpr float pi = std::numbers::pi_v<float>; std::abs(state.heading) > pi)
      state.heading -= std::copysign(2 * pi, state.heading);
    return state;
  }

  float radius = 0.2F;
  float top_speed = 0.5F;
  float top_turn_rate = 1.5F;
  float acceleration = 1;
  float turn_acceleration = 3;
  float period = 0.05F;
};

}  // namespace genz
