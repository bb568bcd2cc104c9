#include "genz/percept/scan_tracker.hpp"

#include <utility>

namespace genz {
namespace {

/// In metres. Further off, beams are too far apart to tell a thing's shape or that it has gone.
constexpr float trusted_range = 4.5F;

/// A hit this near to a wall or a person is taken to be that.
constexpr float wall_tolerance = 0.01F;
constexpr float person_tolerance = 0.15F;

constexpr int steps_between_clearings = 4;

/// Past this many obstacles, those that are out of sight are forgotten.
constexpr std::size_t most_obstacles = 20'000;

std::int64_t key_of(Point point) {
  const auto cell = [](float metres) {
    return static_cast<std::int64_t>(std::floor(metres / ScanTracker::resolution));
  };
  return cell(point.x) * (std::int64_t{1} << 32) + cell(point.y);
}

}  // namespace

void ScanTracker::reset(int env) {
  memories_[env] = {};
  estimates_->surroundings[env].obstacles.clear();
}

void ScanTracker::update(const Percepts& sensed, std::span<const int> envs) {
  estimates_->layout_changed = sensed.layout_changed;
  for (const int env : envs) {
    Surroundings& own = estimates_->surroundings[env];
    own.scan = sensed.surroundings[env].scan;
    own.people = sensed.surroundings[env].people;
    estimates_->labels[env] = sensed.labels[env];
    estimates_->endings[env] = sensed.endings[env];

    DriveState state = DriveState::of({sensed, env});
    // A speed is known better from two poses than from one noisy measurement.
    if (const DriveState last = std::exchange(memories_[env].last, state);
        sensor_.noise > 0 && memories_[env].steps > 0) {
      const auto refine = [&](float& speed, float change) {
        speed = std::clamp(change / sensor_.drive.period, speed - 4 * sensor_.noise,
                           speed + 4 * sensor_.noise);
      };
      refine(state.speed, last.offset_of(state.position).x);
      refine(state.turn_rate,
             std::remainder(state.heading - last.heading, 2 * std::numbers::pi_v<float>));
    }
    const DriveState lidar{state.position + own.scan.mount.turned(Point::at_angle(state.heading)),
                           state.heading + own.scan.angle_min};
    if (++memories_[env].steps % steps_between_clearings == 0) forget_cleared(env, lidar);
    remember_hits(env, lidar);
    for (int column = DriveState::first_pending_column; column < sensed.body.columns(); column += 2)
      state = sensor_.drive.step(state, sensed.body[column][env], sensed.body[column + 1][env]);
    state.store(*estimates_, env);
  }
}

/// An obstacle has gone if the beams on both sides of it reach further.
void ScanTracker::forget_cleared(int env, const DriveState& lidar) {
  Surroundings& own = estimates_->surroundings[env];
  const Scan& scan = own.scan;
  const float turn = 2 * std::numbers::pi_v<float> / std::abs(scan.angle_increment);
  const Point back = Point::at_angle(-lidar.heading);
  const float sight = std::min(trusted_range, scan.range_max);
  const bool is_full = own.obstacles.size() > most_obstacles;
  const auto has_gone = [&](Point obstacle) {
    const Point offset = (obstacle - lidar.position).turned(back);
    if (offset.dot(offset) > sight * sight) return is_full;
    float beam = std::atan2(offset.y, offset.x) / scan.angle_increment;
    if (beam < 0) beam += turn;
    const auto reaches_past = [&](float index) {
      if (index >= turn - 0.5F) index = 0;
      if (index >= static_cast<float>(scan.ranges.size())) return false;
      const float range = scan.ranges[static_cast<std::size_t>(index)];
      return range > offset.length() + 2 * resolution &&
             (range <= scan.range_max || std::isinf(range));
    };
    return offset.length() >= scan.range_min && reaches_past(std::floor(beam)) &&
           reaches_past(std::floor(beam) + 1);
  };
  if (std::erase_if(own.obstacles, has_gone) == 0) return;
  std::vector<std::int64_t>& keys = memories_[env].keys;
  keys.resize(own.obstacles.size());
  std::ranges::transform(own.obstacles, keys.begin(), key_of);
  std::ranges::sort(keys);
}

void ScanTracker::remember_hits(int env, const DriveState& lidar) {
  Surroundings& own = estimates_->surroundings[env];
  const Scan& scan = own.scan;
  if (directions_.size() != scan.ranges.size() || increment_ != scan.angle_increment) {
    increment_ = scan.angle_increment;
    directions_.resize(scan.ranges.size());
    for (float beam = 0; Point& direction : directions_)
      direction = Point::at_angle(increment_ * beam++);
  }
  const FloorPlan& plan = *sensor_.plan;
  const Point first = Point::at_angle(lidar.heading);
  const float furthest = std::min(trusted_range, std::nextafter(scan.range_max, 0.0F));
  const float tolerance = wall_tolerance + plan.solid.lattice.pitch + 3.5F * sensor_.noise;
  std::vector<std::int64_t>& keys = memories_[env].keys;
  own.new_obstacles = 0;
  for (std::size_t beam = 0; beam < scan.ranges.size(); ++beam) {
    const float range = scan.ranges[beam] == -INFINITY ? scan.range_min : scan.ranges[beam];
    if (!(range >= scan.range_min && range <= furthest)) continue;
    const Point hit = lidar.position + range * directions_[beam].turned(first);
    const auto is_theirs = [&](const Person& person) {
      return distance(hit, person.position) < Person::radius + person_tolerance;
    };
    // A hit within the robot's own outline is of the robot.
    if (plan.clearances[plan.solid.lattice.nearest(hit)] < tolerance ||
        std::ranges::any_of(own.people, is_theirs) ||
        (scan.mount + range * directions_[beam].turned(Point::at_angle(scan.angle_min))).length() <
            0.9F * sensor_.drive.radius)
      continue;
    const auto place = std::ranges::lower_bound(keys, key_of(hit));
    if (place != keys.end() && *place == key_of(hit)) continue;
    keys.insert(place, key_of(hit));
    own.obstacles.push_back(hit);
    ++own.new_obstacles;
  }
}

}  // namespace genz
