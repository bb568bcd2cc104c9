#include "genz/deploy/sensed.hpp"

namespace genz {
namespace {

/// In seconds, or else this many control periods if those are longer.
constexpr float oldest_input = 0.5F;
constexpr float oldest_periods = 2;

/// A speed that is this many times the robot's limit is no measurement.
constexpr float wildest_ratio = 3;

bool are_finite(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return std::abs(value) < 1e6F; });
}

}  // namespace

std::string_view fault_in(const Controller::Sensed& sensed, const ScanSensor& sensor) {
  const Drive& drive = sensor.drive;
  const Point position{sensed.pose[0], sensed.pose[1]};
  const auto tells = [&](float range) {
    return std::isinf(range) || (range >= sensed.range_min && range <= sensed.range_max);
  };
  if (!(sensed.age <= std::max(oldest_input, oldest_periods * drive.period)))
    return "the input is stale";
  if (!are_finite(sensed.pose)) return "the pose is not a finite number";
  if (!sensor.plan->solid.lattice.covers(position)) return "the pose is off the map";
  if (sensor.plan->solid.at(position)) return "the pose is in a wall, or in unknown space";
  if (!(std::abs(sensed.speeds[0]) <= wildest_ratio * drive.top_speed &&
        std::abs(sensed.speeds[1]) <= wildest_ratio * drive.top_turn_rate))
    return "the speeds are far past the robot's limits, or are not numbers";
  const float sweep = std::abs(sensed.angle_increment) * static_cast<float>(sensed.ranges.size());
  if (!are_finite(sensed.mount) ||
      !(std::abs(sensed.angle_min + sensed.mount[2]) < 13 && sweep < 7) ||
      !(sweep > 0 || sensed.ranges.empty()) ||
      !(sensed.range_min >= 0 && sensed.range_max > sensed.range_min))
    return "the scan's angles or limits are impossible; angles are in radians";
  if (std::ranges::none_of(sensed.ranges, tells)) return "the scan has no valid range";
  if (!std::ranges::all_of(sensed.people, are_finite))
    return "a person's position or velocity is not a finite number";
  return "";
}

void fill_percept(const Controller::Sensed& sensed, Percepts& percepts) {
  const auto [x, y, heading] = sensed.pose;
  DriveState{{x, y},
             std::remainder(heading, 2 * std::numbers::pi_v<float>),
             sensed.speeds[0],
             sensed.speeds[1]}
      .store(percepts, 0);
  Surroundings& seen = percepts.surroundings[0];
  seen.scan = {sensed.angle_min + sensed.mount[2],
               sensed.angle_increment,
               sensed.range_min,
               sensed.range_max,
               {sensed.mount[0], sensed.mount[1]},
               std::move(seen.scan.ranges)};
  seen.scan.ranges.assign(sensed.ranges.begin(), sensed.ranges.end());
  seen.people.clear();
  for (const std::array<float, 4>& person : sensed.people)
    seen.people.push_back({{person[0], person[1]}, {person[2], person[3]}});
  percepts.endings[0] = Ending::none;
}

}  // namespace genz
