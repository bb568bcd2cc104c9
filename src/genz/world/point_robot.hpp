#pragma once

#include <cstddef>

namespace genz::point_robot {

inline constexpr float top_speed = 0.03F;  ///< metres a step

/// The columns of a table of robots.
enum Column : int {  // NOLINT(performance-enum-size): it indexes columns
  // The state.
  x,
  y,
  heading,
  x_speed,
  y_speed,
  turn_speed,
  // Read by step(). A robot whose `moving` is 0 is left as it is.
  thrust,
  turn,
  moving,
  // Of the heading.
  cosine,
  sine,
  // Written by step(), in the body frame.
  forward_acceleration,
  side_acceleration,
  column_count
};

/// Takes one step of Safety-Gymnasium's point robot for each of `count` robots. Column `c` starts
/// at table[c * stride]. Worlds use floats; the same code in doubles agrees with MuJoCo.
void step(float* table, std::size_t stride, std::size_t count);
void step(double* table, std::size_t stride, std::size_t count);

}  // namespace genz::point_robot
