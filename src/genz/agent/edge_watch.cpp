#include "genz/agent/edge_watch.hpp"

#include <utility>

#include "genz/core/text.hpp"

namespace genz {
namespace {

/// If more states than this can follow, any label is taken to become a hazard in one of them.
constexpr std::size_t most_states = 64;

/// How many steps of one label are read, since a stay in a region may last any time.
constexpr int longest_dwell = 64;

/// In metres a step. The robot may always go this fast, or the tip of an overlap would stop it.
constexpr float crawl = 0.003F;

}  // namespace

EdgeWatch::EdgeWatch(const RegionSensor& sensor, int labels) : sensor_(sensor), labels_(labels) {
  watched_.reserve(sensor.contact_discs.size());
  states_.reserve(most_states + 1);
  near_.reserve(sensor.groups.size());
  crossings_.reserve(2 * sensor.contact_discs.size() + 1);
}

LabelSet EdgeWatch::later_hazards() {
  LabelSet hazards;
  states_.assign(rule_.monitor != nullptr ? 1 : 0, rule_.state);
  for (std::size_t index = 0; index < states_.size(); ++index) {
    for (int label = 0; label < labels_; ++label) {
      const int next = rule_.monitor->next(states_[index], label);
      if (next == Monitor::violated) hazards.set(label);
      if (next >= Monitor::initial && !contains(states_, next)) states_.push_back(next);
      if (states_.size() > most_states) return ~rule_.hazards;
    }
  }
  return hazards & ~rule_.hazards;
}

void EdgeWatch::set_rule(const SafetyRule& rule) {
  rule_ = rule;
  const LabelSet later = later_hazards();
  const auto is_hazard = [&](int place) { return rule.hazards[sensor_.label_of(place)]; };
  watched_.clear();
  for (const RegionSensor::Group& group : sensor_.groups) {
    if (group.discs == 1 && !later[sensor_.ground] && !later[sensor_.label_of(group.first_place)])
      continue;
    const std::uint32_t never_entered = sensor_.discs_where(group, is_hazard);
    for (int disc = 0; disc < group.discs; ++disc) {
      if ((never_entered >> disc & 1) == 0) watched_.push_back(group.first_circle + disc);
    }
  }
}

float EdgeWatch::distance(const Percept& percept, Point point) const {
  float least = INFINITY;
  for (const int circle : watched_)
    least = std::min(least, std::abs(gap(sensor_.circle(percept, circle), {point.x, point.y})));
  return least;
}

bool EdgeWatch::allows(const Percept& percept, const Trajectory& trajectory, float margin) {
  if (watched_.empty()) return true;
  const std::span<const Trajectory::Sample> samples = trajectory.samples();
  const Point start = samples[0].position;
  Circle reach{start.x, start.y};
  for (const auto& sample : samples)
    reach.radius = std::max(reach.radius, genz::distance(start, sample.position) + 2 * margin);
  // Under a delay, the robot is not yet where the trajectory starts.
  if (sensor_.delay == 0 && distance(percept, start) > reach.radius) return true;

  near_.clear();
  for (const RegionSensor::Group& group : sensor_.groups) {
    for (int circle = group.first_circle; circle < group.first_circle + group.discs; ++circle) {
      if (gap(sensor_.circle(percept, circle), reach) > 0) continue;
      near_.push_back(&group);
      break;
    }
  }
  if (!follow(percept, trajectory, {}, margin > 0)) return false;
  if (margin == 0 || states_.size() <= 1) return true;
  const Point ahead = margin * (samples.back().position - start).unit();
  return follow(percept, trajectory, ahead + ahead.left(), false) &&
         follow(percept, trajectory, ahead - ahead.left(), false);
}

int EdgeWatch::place_at(const Percept& percept, Point point) const {
  for (const RegionSensor::Group* group : near_) {
    if (const int place = sensor_.place_at(percept, *group, point); place != nowhere) return place;
  }
  return nowhere;
}

int EdgeWatch::dwell(int state, Label label) const {
  for (int step = 0; step < longest_dwell && state >= Monitor::initial; ++step) {
    if (const int before = std::exchange(state, rule_.next(state, label)); state == before) break;
  }
  return state;
}

/// Runs the monitor over the places that a trajectory passes through, with all but its start moved
/// by `shift`.
bool EdgeWatch::follow(const Percept& percept, const Trajectory& trajectory, Point shift,
                       bool checks_jumps) {
  const std::span<const Trajectory::Sample> samples = trajectory.samples();
  int place = percept.place();
  int state = dwell(rule_.state, percept.label());
  int place_before = place;
  float stay = INFINITY;  // metres covered in `place`; the first has been sensed already
  float entry_speed = 0;

  for (std::size_t end = 1; end < samples.size() && state >= Monitor::initial; ++end) {
    const LineSegment segment{samples[end - 1].position + (end == 1 ? Point() : shift),
                              samples[end].position + shift};
    crossings_.assign(1, 1);
    for (const RegionSensor::Group* group : near_) {
      for (int disc = 0; disc < group->discs; ++disc) {
        segment.for_each_crossing(sensor_.circle(percept, group->first_circle + disc),
                                  [&](float share) { crossings_.push_back(share); });
      }
    }
    std::ranges::sort(crossings_);
    const float length = genz::distance(segment.from, segment.to);
    for (float from = 0; const float to : crossings_) {
      const bool may_differ = end == 1 || crossings_.size() > 1;
      const int next = may_differ ? place_at(percept, segment.at((from + to) / 2)) : place;
      if (next != place) {
        // Clipping a corner of a region, and coming out where it went in, jumps nothing.
        if (checks_jumps && next != place_before && entry_speed > std::max(stay, crawl))
          return false;
        state = dwell(state, sensor_.label_of(next));
        place_before = std::exchange(place, next);
        entry_speed = std::max(samples[end - 1].speed, samples[end].speed);
        stay = 0;
      }
      stay += (to - from) * length;
      from = to;
    }
  }
  return state != Monitor::violated;
}

}  // namespace genz
