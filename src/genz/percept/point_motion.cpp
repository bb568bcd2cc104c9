#include "genz/percept/point_motion.hpp"

#include <array>

namespace genz::point_robot {
namespace {

constexpr float full_thrust = physics::force_limit;
constexpr float mass_offset = physics::mass_offset;

/// The share of its speed that the robot keeps after coasting for each number of steps.
constexpr auto decay = [] {
  std::array<float, Motion::longest_stride + 1> shares{};
  double share = 1;
  for (float& entry : shares) {
    entry = static_cast<float>(share);
    for (int substep = 0; substep < physics::substeps; ++substep)
      share /= 1 + physics::substep_time * physics::slide_damping / physics::mass;
  }
  return shares;
}();

/// In a hurry, the robot is led by a rest point this many times as far past the target as it would
/// itself fall short. That is about where full braking has to start, and it makes the last approach
/// quick.
constexpr float overshoot = 2;

/// This near the target it only coasts. Turning swings the robot by up to this much, but leaves
/// its rest point where it is, so steering that alone cannot start to oscillate.
constexpr float final_approach = 2 * mass_offset;

/// The sine of the heading error from which the robot turns at its greatest rate.
constexpr float full_turn_error = 0.15F;

/// A rest point this near its mark is left alone, since turning would shift the robot by more.
constexpr float dead_zone = 0.002F;

/// In steps: how long the turning servo takes to follow a change.
constexpr float servo_lag = 0.27F;

Point small_turn(float angle) {
  return {1 - angle * angle / 2, angle - angle * angle * angle / 6};
}

float within_one(float value) {
  return std::clamp(value, -1.0F, 1.0F);
}

}  // namespace

Effort Effort::of(ColumnView action) {
  return {within_one(*action[Control::thrust] / full_thrust), within_one(*action[Control::turn])};
}

void Effort::write_to(ColumnView action) const {
  *action[Control::thrust] = thrust * full_thrust;
  *action[Control::turn] = turn;
}

void Motion::advance(Effort effort, int steps) {
  const auto time = static_cast<float>(steps);
  const float rate = effort.turn * top_turn_rate;
  const Point half_turn = small_turn(rate * time / 2);
  const Point midway = heading.turned(small_turn(servo_lag * (turn_rate - rate))).turned(half_turn);
  const Point next_heading = midway.turned(half_turn);
  turn_rate = rate;
  const Point next_rest = rest + effort.thrust * top_speed * time * midway;

  // The centre of mass lags behind a point that is as far ahead of the rest point as it is itself
  // ahead of the origin. That point is taken to move evenly.
  const Point lead = next_rest - rest + mass_offset * (next_heading - heading);
  position = next_rest + decay[steps] * (position - rest) -
             coasting_steps / time * (1 - decay[steps]) * lead;
  rest = next_rest;
  heading = next_heading;
}

float Motion::braking_thrust(int steps) const {
  return within_one(-velocity().dot(heading) / top_speed * decay[steps] / (1 - decay[steps]));
}

Effort Motion::effort_toward(const Target& target, bool hurries) const {
  const auto& [mark, drift, drift_turn] = target;
  const float haste =
      hurries ? overshoot * std::max(0.0F, distance(position, mark) - final_approach) : 0;
  const Point miss = mark + coasting_steps * drift - rest + haste * (mark - position).unit();
  if (miss.length() < dead_zone && drift == Point()) return {};

  // The velocity for the rest point: the target's own, and enough to close the miss in a few steps.
  const Point wanted = drift + coasting_steps * drift_turn * drift.left() + 0.2F * miss;
  const Point direction = wanted.unit();
  const float ahead = heading.dot(direction);
  const float aligned = ahead * ahead * ahead * ahead;
  return {within_one(wanted.length() / top_speed) * std::copysign(aligned, ahead),
          within_one(std::copysign(1.0F, ahead) * heading.cross(direction) / full_turn_error)};
}

}  // namespace genz::point_robot
