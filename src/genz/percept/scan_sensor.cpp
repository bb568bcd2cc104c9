#include "genz/percept/scan_sensor.hpp"

#include "genz/core/text.hpp"

namespace genz {

std::unique_ptr<Percepts> ScanSensor::make_percepts(int count) const {
  auto percepts = std::make_unique<Percepts>(count, DriveState::first_pending_column + 2 * delay);
  percepts->surroundings.assign(count, {empty_scan()});
  return percepts;
}

void ScanSensor::set_regions(std::vector<FloorRegion> all, Alphabet& alphabet) {
  std::vector<std::string> names = alphabet.propositions();
  for (const FloorRegion& region : all)
    std::ranges::copy_if(region.names, std::back_inserter(names),
                         [&](const std::string& name) { return !contains(names, name); });
  Alphabet wider(names);
  for (const std::vector<std::string>& label : alphabet.labels()) wider.add(label);
  regions = std::make_shared<RegionMap>(std::move(all), costmap->lattice, wider);
  alphabet = wider;
}

// Each beam is in the middle of its share of the field.
Scan ScanSensor::empty_scan() const {
  const float increment = field_of_view / static_cast<float>(beams);
  return {(increment - field_of_view) / 2,    increment, 0, range, {},
          std::vector<float>(beams, INFINITY)};
}

void ScanSensor::measure(const Percept& percept, float* row) const {
  const auto [position, heading, speed, turn_rate] = DriveState::of(percept);
  for (const float value : {position.x, position.y, heading, speed, turn_rate}) *row++ = value;
  const Surroundings& seen = percept.all.surroundings[percept.env];
  for (const float value : seen.scan.ranges) *row++ = std::min(value, range);
  for (std::size_t index = 0; index < static_cast<std::size_t>(people); ++index) {
    const bool is_seen = index < seen.people.size();
    const auto [place, velocity] = is_seen ? seen.people[index] : Person();
    for (const float value : {place.x, place.y, velocity.x, velocity.y, is_seen ? 1.0F : 0})
      *row++ = value;
  }
  for (int column = 0; column < 2 * delay; ++column)
    *row++ = percept.body(DriveState::first_pending_column + column);
}

void ScanSensor::set_measurement(const float* row, Label /*label*/, const Alphabet& /*alphabet*/,
                                 Percepts& percepts) const {
  DriveState{{row[0], row[1]}, row[2], row[3], row[4]}.store(percepts, 0);
  row += measured_columns;
  Surroundings& seen = percepts.surroundings[0];
  if (std::ssize(seen.scan.ranges) != beams || seen.scan.range_max != range)
    seen.scan = empty_scan();
  for (float& value : seen.scan.ranges) {
    value = *row < range ? *row : INFINITY;
    ++row;
  }
  seen.people.clear();
  for (int index = 0; index < people; ++index, row += person_columns) {
    if (row[4] != 0) seen.people.push_back({{row[0], row[1]}, {row[2], row[3]}});
  }
  for (int column = 0; column < 2 * delay; ++column)
    percepts.body[DriveState::first_pending_column + column][0] = *row++;
}

std::array<float, 2> ScanSensor::delayed(std::array<float, 2> command, Percepts& percepts,
                                         int env) const {
  for (int column = 2 * delay - 1; column >= 0; --column)
    std::swap(percepts.body[DriveState::first_pending_column + column][env], command[column % 2]);
  return command;
}

}  // namespace genz
