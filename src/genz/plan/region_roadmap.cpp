#include "genz/plan/region_roadmap.hpp"

#include <algorithm>
#include <bit>

namespace genz {
namespace {

/// Past this many places, looking for obstacles on every edge would take longer than it saves.
constexpr int obstacle_search_limit = 64;

/// How wide a berth the policy gives a hazard, in metres.
constexpr float berth = 0.15F;

float distance(const Circle& from, const Circle& to) {
  return gap({from.x, from.y}, {to.x, to.y});
}

}  // namespace

RegionRoadmap::RegionRoadmap(const RegionSensor& sensor)
    : Roadmap(sensor.place_count(), dwell_steps), sensor_(sensor), circles_(places_) {}

void RegionRoadmap::observe(const Percept& percept) {
  for (int place = 0; place < places_; ++place) {
    const auto [x, y, radius] = sensor_.circle(percept, sensor_.places[place].first_circle);
    circles_[place] = {x - percept.body(body::x), y - percept.body(body::y), radius};
  }
}

int RegionRoadmap::steps_for(float metres) const {
  constexpr float longest = 1e6;  // so that a wild measurement cannot overflow the costs
  return 1 + static_cast<int>(std::clamp(metres / sensor_.top_speed, 0.0F, longest));
}

bool RegionRoadmap::borders_ground(int place) const {
  return std::has_single_bit(sensor_.places[place].cover);
}

// Leaving a place costs as much as its radius, and the journeys to and from it each skip half of
// that. So passing through a place on the way is never a short cut.
void RegionRoadmap::connect(std::span<const int> surcharges) {
  clear();
  for (int place = 0; place < places_; ++place) {
    const RegionSensor::Place& here = sensor_.places[place];
    edges_.push_back({place, dwell_steps});
    if (borders_ground(place))
      edges_.push_back({places_ + place, steps_for(circles_[place].radius) + 1});

    // Crossing a rim enters or leaves one disc, so places adjoin when their covers differ by one.
    const RegionSensor::Group& group = sensor_.groups[here.group];
    for (int disc = 0; disc < group.discs; ++disc) {
      for (int next = group.first_place; next < group.end_place; ++next) {
        if (sensor_.places[next].cover != (here.cover ^ 1U << disc)) continue;
        edges_.push_back(
            {next, steps_for(distance(circles_[place], circles_[next])) + surcharges[next]});
      }
    }
    add_vertex(here.label);
  }
  const Circle agent;
  for (int from = 0; from <= places_; ++from) {
    edges_.push_back({places_ + from, dwell_steps});
    for (int to = 0; to < places_; ++to) {
      if (borders_ground(to))
        add_journey(from < places_ ? circles_[from] : agent, to, surcharges[to]);
    }
    add_vertex(sensor_.ground);
  }
}

void RegionRoadmap::add_journey(const Circle& from, int to, int surcharge) {
  const Circle& end = circles_[to];
  const float length = distance(from, end);
  Edge edge{to, surcharge + (length > 0 ? steps_for(length - (from.radius + end.radius) / 2)
                                        : dwell_steps)};
  edge.first_obstacle = static_cast<int>(obstacles_.size());
  for (int index = 0; index < places_ && places_ <= obstacle_search_limit && length > 0; ++index) {
    const Circle& other = circles_[index];
    const float along =
        ((other.x - from.x) * (end.x - from.x) + (other.y - from.y) * (end.y - from.y)) / length;
    const float aside =
        ((other.y - from.y) * (end.x - from.x) - (other.x - from.x) * (end.y - from.y)) / length;
    const float swerve = other.radius + berth - std::abs(aside);
    // Three tests are combined with min, so that there is one well-predicted branch.
    if (std::min(std::min(along, length - along), swerve) > 0 && &other != &from && &other != &end)
      obstacles_.push_back({sensor_.places[index].label, steps_for(swerve)});
  }
  edge.end_obstacle = static_cast<int>(obstacles_.size());
  edges_.push_back(edge);
}

}  // namespace genz
