#pragma once

#include <cstddef>

namespace genz::point_robot {

/// Safety-Gymnasium's model, in SI units.
namespace physics {
inline constexpr int substeps = 10;
inline constexpr double substep_time = 0.002;
inline constexpr double mass = 0.005188790204786391;
inline constexpr double mass_offset = 0.01927231513576232;  ///< of its centre, ahead of the origin
inline constexpr double moment = mass * mass_offset;
inline constexpr double inertia = 2.8421827485812406e-05;
inline constexpr double slide_damping = 0.01;
inline constexpr double turn_damping = 0.005;
inline constexpr double gear = 0.3;
inline constexpr double force_limit = 0.05;
}  // namespace physics

inline constexpr float step_time = physics::substeps * physics::substep_time;
inline constexpr float top_speed = 0.03F;  ///< metres a step

/// The columns of a table of controls. A robot whose `moving` is 0 is left as it is.
enum Control : int { thrust, turn, moving, control_count };  // NOLINT(performance-enum-size)

/// Takes one step of Safety-Gymnasium's point robot for each of `count` robots, whose `table` has
/// body::Column's columns. In both tables, column `c` starts at [c * stride]. Worlds use floats;
/// the same code in doubles agrees with MuJoCo.
void step(float* table, const float* controls, std::size_t stride, std::size_t count);
void step(double* table, const double* controls, std::size_t stride, std::size_t count);

}  // namespace genz::point_robot
