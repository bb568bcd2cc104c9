#pragma once

#include <cstdint>

namespace genz {

/// What a step did to its episode.
enum class Ending : std::uint8_t {
  none,
  terminated,  ///< nothing follows
  escaped,     ///< the robot left the arena or hit something, and nothing follows
  truncated,   ///< cut short, so the critics estimate what would have followed
  skipped,     ///< the world spent the step on a reset, so the action meant nothing
};

}  // namespace genz
