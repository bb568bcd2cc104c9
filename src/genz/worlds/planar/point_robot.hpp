#pragma once

#include <cstddef>

namespace genz::point_robot {

inline constexpr float top_speed = 0.03F;  ///< metres a step

/// The columns of a table of controls. A robot whose `moving` is 0 is left as it is.
enum Control : int { thrust, turn, moving, control_count };  // NOLINT(performance-enum-size)

/// Takes one step of Safety-Gymnasium's point robot for each of `count` robots, whose `table` has
/// body::Column's columns. In both tables, column `c` starts at [c * stride]. Worlds use floats;
/// the same code in doubles agrees with MuJoCo.
void step(float* table, const float* controls, std::size_t stride, std::size_t count);
void step(double* table, const double* controls, std::size_t stride, std::size_t count);

}  // namespace genz::point_robot
