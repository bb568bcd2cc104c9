#include "genz/percept/region_sensor.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace genz {

std::unique_ptr<Percepts> RegionSensor::make_percepts(int count) const {
  return std::make_unique<Percepts>(count, body_columns(), static_cast<int>(circles.size()));
}

void RegionSensor::measure(const Percept& percept, float* row) const {
  for (int column = 0; column < measured_columns; ++column) *row++ = percept.body(column);
  for (const Zone& zone : zones) {
    *row++ = circle(percept, zone.circle).x;
    *row++ = circle(percept, zone.circle).y;
  }
  for (int column = body::column_count; column < body_columns(); ++column)
    *row++ = percept.body(column);
}

void RegionSensor::set_measurement(const float* row, Label label, const Alphabet& /*alphabet*/,
                                   Percepts& percepts) const {
  for (int column = 0; column < measured_columns; ++column) percepts.body[column][0] = *row++;
  percepts.layout_changed = false;
  for (const Zone& zone : zones) {
    for (const int column : {2 * zone.circle, 2 * zone.circle + 1}) {
      percepts.layout_changed |= !is_restless() && percepts.centres[column][0] != *row;
      percepts.centres[column][0] = *row++;
    }
  }
  for (int column = body::column_count; column < body_columns(); ++column)
    percepts.body[column][0] = *row++;
  for (const Group& group : groups) place_overlaps(group, percepts, 0);
  locate(percepts, 0, 1);
  // Near an edge, the label and the positions may disagree. The label is the one that counts.
  if (percepts.labels[0] != label) percepts.places[0] = nearest({percepts, 0}, only(label)).first;
}

void RegionSensor::place_overlaps(const Group& group, Percepts& percepts, int env) const {
  const int first_filler = group.first_circle + group.discs;
  if (first_filler == group.end_circle) return;
  const auto centre = [&](int index) {
    return std::complex(percepts.centres[2 * index][env], percepts.centres[2 * index + 1][env]);
  };
  const std::complex<float> first = centre(group.first_circle);
  const std::complex<float> span = centre(first_filler - 1) - first;
  for (int index = first_filler; index < group.end_circle; ++index) {
    const std::complex<float> point = first + circles[index].along * span + circles[index].shift;
    percepts.centres[2 * index][env] = point.real();
    percepts.centres[2 * index + 1][env] = point.imag();
  }
}

void RegionSensor::locate(Percepts& percepts, int first_env, int count) const {
  constexpr int block = 64;
  std::array<float, 2 * block> storage;  // NOLINT: find_contacts() fills it
  const ColumnView contacts{storage.data(), block};
  for (int first = first_env; first < first_env + count; first += block) {
    const int some = std::min(block, first_env + count - first);
    const ColumnView robots = percepts.body.from_row(first);
    find_directions(robots[body::heading], some, robots[body::cosine], robots[body::sine]);
    find_contacts(contact_discs, percepts.centres.from_row(first), robots, some, contacts);
    for (int row = 0; row < some; ++row) {
      const bool escaped = std::abs(robots[body::x][row]) >= half_width ||
                           std::abs(robots[body::y][row]) >= half_height;
      const auto cover = static_cast<std::uint32_t>(contacts[1][row]);
      const int place = place_of(groups[static_cast<int>(contacts[0][row])], cover);
      percepts.endings[first + row] = escaped ? Ending::escaped : Ending::none;
      percepts.places[first + row] = place;
      percepts.labels[first + row] = label_of(place);
    }
  }
}

int RegionSensor::place_at(const Percept& percept, const Group& group, Point point) const {
  std::uint32_t cover = 0;
  for (int disc = 0; disc < group.discs; ++disc) {
    if (gap(circle(percept, group.first_circle + disc), {point.x, point.y}) <= 0)
      cover |= 1U << disc;
  }
  return place_of(group, cover);
}

/// Rounding on an edge can give a cover that no place has; the closest one stands in.
int RegionSensor::place_of(const Group& group, std::uint32_t cover) const {
  if (cover == 0) return nowhere;
  if (group.discs == 1) return group.first_place;
  const auto own =
      std::span(places).subspan(group.first_place, group.end_place - group.first_place);
  auto found = std::ranges::find(own, cover, &Place::cover);
  if (found == own.end()) {
    found = std::ranges::min_element(
        own, {}, [&](const Place& place) { return std::popcount(place.cover ^ cover); });
  }
  return group.first_place + static_cast<int>(found - own.begin());
}

std::pair<int, float> RegionSensor::nearest(const Percept& percept, const LabelSet& labels) const {
  const Circle robot{percept.body(body::x), percept.body(body::y)};
  std::pair<int, float> best(nowhere, INFINITY);
  for (int place = 0; place < place_count(); ++place) {
    if (!labels[places[place].label]) continue;
    const float clearance = gap(core(percept, place), robot);
    if (clearance < best.second) best = {place, clearance};
  }
  return best;
}

float RegionSensor::distance_to(const Percept& percept, const LabelSet& labels) const {
  return labels[ground] ? 0 : nearest(percept, labels).second;
}

int RegionSensor::random_place(const Percept& percept, bool near, Random& random) const {
  if (near && percept.place() != nowhere) {
    const Group& group = groups[places[percept.place()].group];
    const int count = group.end_place - group.first_place;
    if (count > 1) return group.first_place + random.below(count);
  }
  return random.below(places.size());
}

}  // namespace genz
