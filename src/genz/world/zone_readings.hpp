#pragma once

#include "genz/world/zone_sensors.hpp"

// The constants of a zones world's readings, which zone_readings.cpp describes.
namespace genz::zone_readings {

inline constexpr int body_readings = 16;
inline constexpr LidarResponse paper_response{0, 0.5F};
inline constexpr LidarResponse hazard_response{1.0F, 2.5F};
inline constexpr LidarResponse station_response{0, 0.5F};
inline constexpr float goal_offset = 1.0F;
inline constexpr float goal_falloff_across_arena = 3.3F;

/// Thrust saturates at 0.05, so nearly all of the paper's range means the same thing.
inline constexpr float compact_thrust = 0.1F;

/// The response of the reach and the context lidar, in an arena with this longer side.
inline LidarResponse goal_response(float side) {
  return {goal_offset, goal_falloff_across_arena / side};
}

}  // namespace genz::zone_readings
