#include "genz/plan/region_roadmap.hpp"

#include <algorithm>
#include <bit>

namespace genz {
namespace {

/// A route that is no more than this many steps longer than a straight line changes no plan.
constexpr int slight_steps = 8;

}  // namespace

RegionRoadmap::RegionRoadmap(const RegionSensor& sensor, const LabelSet& scenery)
    : Roadmap(sensor.place_count(), dwell_steps),
      sensor_(sensor),
      circles_(places_),
      penalties_(places_),
      obstacles_(sensor) {
  for (int place = 0; const RegionSensor::Place& own : sensor.places) {
    is_scenery_.push_back(scenery[own.label] && sensor.groups[own.group].discs == 1 ? 1 : 0);
    if (is_scenery_.back() == 0 && borders_ground(place)) entrances_.push_back(place);
    ++place;
  }
}

LabelSet RegionRoadmap::scenery_of(const Automaton& accepts, Label ground) {
  LabelSet always_fatal = first_labels(accepts.labels());
  LabelSet like_ground = always_fatal;
  for (int state = 0; state < accepts.states(); ++state) {
    always_fatal &= accepts.fatal(state);
    for (int label = 0; label < accepts.labels(); ++label) {
      if (!std::ranges::equal(accepts.next(state, label), accepts.next(state, ground)))
        like_ground.reset(label);
    }
  }
  return always_fatal | like_ground;
}

void RegionRoadmap::forget(bool everything) {
  if (everything) std::ranges::fill(penalties_, 0);
  std::erase_if(measurements_, [&](const Measurement& one) {
    return everything || sensor_.is_restless() || one.from == 2 * places_ || one.from == anywhere;
  });
}

void RegionRoadmap::observe(const Percept& percept) {
  for (int place = 0; place < places_; ++place) {
    const auto [x, y, radius] = sensor_.core(percept, place);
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
void RegionRoadmap::connect() {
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
            {next, steps_for(distance(circles_[place].centre(), circles_[next].centre())) +
                       penalties_[next]});
      }
    }
    add_vertex(here.label);
  }
  for (int from = places_; from <= 2 * places_; ++from) {
    edges_.push_back({from, dwell_steps});
    if (from == 2 * places_ || is_scenery_[from - places_] == 0) {
      for (const int to : entrances_) add_journey(from, to);
    }
    add_vertex(sensor_.ground);
  }
}

void RegionRoadmap::add_journey(int from, int to) {
  const Circle start = from < 2 * places_ ? circles_[from - places_] : Circle();
  const Circle& end = circles_[to];
  const float length = distance(start.centre(), end.centre());
  Edge edge{to, penalties_[to] + (length > 0 ? steps_for(length - (start.radius + end.radius) / 2)
                                             : dwell_steps)};
  edge.is_optional = sensor_.groups[sensor_.places[to].group].discs == 1;
  edge.first_surcharge = static_cast<int>(surcharges_.size());
  for (const Measurement& one : measurements_) {
    if (one.to == to && (one.from == from || one.from == anywhere) && one.surcharge.steps != 0)
      surcharges_.push_back(one.surcharge);
  }
  edge.end_surcharge = static_cast<int>(surcharges_.size());
  edges_.push_back(edge);
}

std::optional<int> RegionRoadmap::extra_steps(const Percept& percept, Point from, int to,
                                              const LabelSet& hazards) {
  obstacles_.find(percept, hazards, to);
  const RegionSensor::Place& place = sensor_.places[to];
  for (int circle = place.first_circle; circle < place.first_circle + place.circles; ++circle) {
    const Point end = sensor_.circle(percept, circle).centre();
    if (route_.find(obstacles_, {from, end}, sensor_.clearance_unit()))
      return steps_for(route_.length_from(0) - distance(from, end)) - 1;
  }
  return std::nullopt;
}

bool RegionRoadmap::measure(const Percept& percept, int from, int to, LabelSet hazards,
                            bool is_first_leg) {
  const auto is_same = [&](const Measurement& one) {
    return one.from == from && one.to == to && one.surcharge.hazards == hazards;
  };
  if (hazards.none() || std::ranges::any_of(measurements_, is_same)) return false;
  Point start = percept.position();
  LabelSet in_the_way = hazards;
  if (const int place = from - places_; place < places_) {
    start = sensor_.core(percept, place).centre();
    in_the_way.reset(label(place));
  }
  const std::optional<int> steps = extra_steps(percept, start, to, in_the_way);
  measurements_.push_back({!steps && is_first_leg ? anywhere : from, to, {hazards, steps}});
  return !steps || *steps > slight_steps;
}

}  // namespace genz
