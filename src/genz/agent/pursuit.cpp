#include "genz/agent/pursuit.hpp"

namespace genz {
namespace {

/// It turns on the spot while its aim is more than this many radians off.
constexpr float widest_bearing = 0.9F;

/// In radians a second, for each radian that its aim is off.
constexpr float least_turn_gain = 3;

}  // namespace

std::array<float, 2> pursue(const Drive& drive, const DriveState& robot,
                            const std::optional<Detour>& detour) {
  if (!detour) return {0, 0};
  const Point aim = robot.offset_of(detour->corner);
  const float bearing = std::abs(std::atan2(aim.y, aim.x));
  const float curvature = 2 * std::abs(aim.y) / (aim.dot(aim) + 1e-6F);
  const float alignment = std::max(0.0F, 1 - bearing * bearing / (widest_bearing * widest_bearing));
  const float speed =
      std::min(detour->speed * alignment, drive.top_turn_rate / (curvature + 1e-6F));
  // It must be able to end the turn by the time that it faces its aim.
  const float on_the_spot = std::min({least_turn_gain * bearing, bearing / (2 * drive.period),
                                      std::sqrt(drive.turn_acceleration * bearing)});
  const float turn_rate = std::max(curvature * std::max(speed, robot.speed), on_the_spot);
  return {speed, std::copysign(std::min(turn_rate, drive.top_turn_rate), aim.y)};
}

}  // namespace genz
