#include "genz/plan/roadmap.hpp"

#include <algorithm>
#include <cmath>

namespace genz {
namespace {

/// Past this many places, looking for obstacles on every leg would take longer than it saves.
constexpr int obstacle_search_limit = 64;

/// How wide a berth the policy gives a hazard, in metres.
constexpr float berth = 0.15F;

int steps_for(const Chart& chart, float metres) {
  return 1 + static_cast<int>(std::max(metres, 0.0F) / chart.speed);
}

float distance(const Chart::Place& from, const Chart::Place& to) {
  return std::sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y));
}

}  // namespace

void Roadmap::draw(const Chart& chart, std::optional<Label> background,
                   std::span<const int> surcharges) {
  places_ = static_cast<int>(chart.places.size());
  labels_.clear();
  borders_unseen_.clear();
  starts_.assign(1, 0);
  legs_.clear();
  obstacles_.clear();
  chart.open_ground ? draw_ground(chart, background.value_or(0), surcharges) : draw_cells(chart);
}

void Roadmap::end_stop(Label label, bool borders_unseen) {
  labels_.push_back(label);
  borders_unseen_.push_back(borders_unseen);
  starts_.push_back(static_cast<int>(legs_.size()));
}

void Roadmap::draw_cells(const Chart& chart) {
  for (int cell = 0; cell < places_; ++cell) {
    bool borders_unseen = false;
    for (const int next : chart.exits_of(cell)) {
      if (next == nowhere) continue;
      if (chart.places[next].seen) legs_.push_back({next, 1});
      borders_unseen = borders_unseen || !chart.places[next].seen;
    }
    end_stop(chart.places[cell].label, borders_unseen);
  }
}

// Leaving a place costs as much as its radius, and the journeys to and from it each skip half of
// that. So passing through a place on the way is never a short cut.
void Roadmap::draw_ground(const Chart& chart, Label background, std::span<const int> surcharges) {
  const auto surcharge = [&](int place) {
    return place < std::ssize(surcharges) ? surcharges[place] : 0;
  };
  for (int place = 0; place < places_; ++place) {
    const Chart::Place& here = chart.places[place];
    legs_.push_back({place, dwell_steps});
    if (here.borders_ground) legs_.push_back({places_ + place, steps_for(chart, here.radius) + 1});
    for (const int next : chart.exits_of(place)) {
      if (next != nowhere)
        legs_.push_back(
            {next, steps_for(chart, distance(here, chart.places[next])) + surcharge(next)});
    }
    end_stop(here.label);
  }
  const Chart::Place agent;
  for (int from = 0; from <= places_; ++from) {
    legs_.push_back({places_ + from, dwell_steps});
    for (int to = 0; to < places_; ++to) {
      if (chart.places[to].borders_ground)
        add_journey(chart, from < places_ ? chart.places[from] : agent, to, surcharge(to));
    }
    end_stop(background);
  }
}

void Roadmap::add_journey(const Chart& chart, const Chart::Place& from, int to, int surcharge) {
  const Chart::Place& end = chart.places[to];
  const float length = distance(from, end);
  Leg leg{to, surcharge + (length > 0 ? steps_for(chart, length - (from.radius + end.radius) / 2)
                                      : dwell_steps)};
  leg.first_obstacle = static_cast<int>(obstacles_.size());
  for (int index = 0; index < places_ && places_ <= obstacle_search_limit && length > 0; ++index) {
    const Chart::Place& other = chart.places[index];
    const float along =
        ((other.x - from.x) * (end.x - from.x) + (other.y - from.y) * (end.y - from.y)) / length;
    const float aside =
        ((other.y - from.y) * (end.x - from.x) - (other.x - from.x) * (end.y - from.y)) / length;
    const float swerve = other.radius + berth - std::abs(aside);
    // One test, which is nearly always false, where three would each be a guess.
    if (std::min(std::min(along, length - along), swerve) > 0 && &other != &from && &other != &end)
      obstacles_.push_back({other.label, steps_for(chart, swerve)});
  }
  leg.end_obstacle = static_cast<int>(obstacles_.size());
  legs_.push_back(leg);
}

}  // namespace genz
