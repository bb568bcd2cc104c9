#include "genz/plan/floor_navigator.hpp"

#include <queue>

namespace genz {
namespace {

using Cost = Costmap::Cost;

// In seconds: the least between routes for a new obstacle or for a person, and the most for which
// one is kept while there are obstacles, which may have gone.
constexpr float obstacle_period = 0.2F;
constexpr float person_period = 0.4F;
constexpr float longest_period = 2;

/// In seconds: how long it waits for a person, before it tries another manner.
constexpr float courtesy = 2.5F;

// In metres.
constexpr float obstacle_margin = 0.02F;
constexpr float person_margin = 0.15F;
constexpr float doubted_range = 2.5F;
constexpr float straying = 0.3F;
constexpr float notice = 4;  ///< the stretch ahead on which people are heeded

/// The robot creeps at this many metres a second where it has no room, and may add the second
/// number for each metre that it has.
constexpr float creep = 0.1F;
constexpr float speed_for_room = 6;

/// It plans to use this share of its brakes and of its turn rate.
constexpr float reserve = 0.75F;

constexpr int smoothing_passes = 24;

/// A* from a point, with the map's own field as its heuristic. That is exact where nothing new is
/// in the way, so the search stays near the obstacles.
std::vector<int> search(const Costmap& costmap, const std::vector<Cost>& field, int start) {
  thread_local std::vector<Cost> costs;
  thread_local std::vector<std::uint8_t> arrivals;  // the move by which each point was reached
  costs.resize(std::max(costs.size(), field.size()), Costmap::unreachable);
  arrivals.resize(costs.size());
  std::vector<int> touched{start};
  costs[start] = 0;
  // A slight overestimate breaks the ties between the many equal paths on a lattice.
  const auto priority = [&](int index) { return costs[index] + field[index] + field[index] / 32; };
  std::priority_queue<std::pair<Cost, int>, std::vector<std::pair<Cost, int>>, std::greater<>> open;
  for (open.emplace(priority(start), start); !open.empty() && field[open.top().second] > 0;) {
    const auto [expected, index] = open.top();
    open.pop();
    for (std::size_t turn = 0; turn < costmap.moves.size() && expected == priority(index); ++turn) {
      const int next = index + costmap.moves[turn].offset;
      // A point is not opened again, which with that overestimate could go on for long.
      if (!costmap.is_open(next) || costs[next] != Costmap::unreachable) continue;
      costs[next] = costs[index] + costmap.cost(next, costmap.moves[turn]);
      arrivals[next] = static_cast<std::uint8_t>(turn);
      touched.push_back(next);
      open.emplace(priority(next), next);
    }
  }
  std::vector<int> path;
  if (!open.empty()) path.push_back(open.top().second);
  while (!path.empty() && path.back() != start)
    path.push_back(path.back() - costmap.moves[arrivals[path.back()]].offset);
  std::ranges::reverse(path);
  for (const int index : touched) costs[index] = Costmap::unreachable;
  return path;
}

}  // namespace

bool FloorNavigator::set_way(const Percept& percept, std::shared_ptr<const FloorPlaces::Way> way,
                             bool doubts) {
  way_ = std::move(way);
  doubts_ = doubts;
  manner_ = Manner::expecting;
  blockers_.clear();
  held_ = 0;
  return find_route(percept);
}

bool FloorNavigator::passes(Point point, float reach, float metres) const {
  const std::span<const Point> ahead = route();
  const float pitch = sensor_.costmap->lattice.pitch;
  for (std::size_t index = 0; index < ahead.size() && static_cast<float>(index) * pitch < metres;) {
    const float spare = distance(ahead[index], point) - reach;
    if (spare < 0) return true;
    index += 1 + static_cast<std::size_t>(spare / (1.5F * pitch));
  }
  return false;
}

bool FloorNavigator::follow(const Percept& percept) {
  if (points_.empty()) return way_ == nullptr;
  const Point here = percept.position();
  while (nearest_ + 1 < points_.size() &&
         distance(points_[nearest_ + 1], here) <= distance(points_[nearest_], here))
    ++nearest_;
  age_ += sensor_.drive.period;

  const Surroundings& seen = percept.all.surroundings[percept.env];
  const float radius = sensor_.drive.radius;
  const auto is_beside = [&](const Person& person) {
    return distance(person.position, here) < radius + Person::radius + 0.6F;
  };
  const bool has_company = std::ranges::any_of(seen.people, is_beside);
  const bool is_waiting = manner_ == Manner::yielding || (has_company && route().size() > 3);
  held_ = is_waiting && percept.speed() < creep / 2 ? held_ + sensor_.drive.period
                                                    : std::max(held_ - sensor_.drive.period, 0.0F);
  if (held_ > courtesy) {
    held_ = 0;
    manner_ = Manner((static_cast<int>(manner_) + 1) % 3);
    blockers_.clear();
    for (const Person& person : seen.people) {
      if (manner_ == Manner::rounding && distance(person.position, here) < doubted_range)
        blockers_.push_back(person.position);
    }
    if (manner_ == Manner::yielding && step_aside(percept)) return true;
    return find_route(percept);
  }
  if (manner_ == Manner::yielding) return true;
  if (!has_company) manner_ = Manner::expecting;
  const auto has_gone = [&](Point blocker) {
    const auto is_there = [&](const Person& person) {
      return distance(person.position, blocker) < 2 * Person::radius;
    };
    return distance(blocker, here) < radius + 1 && std::ranges::none_of(seen.people, is_there);
  };
  if (std::erase_if(blockers_, has_gone) > 0) is_outdated_ = true;

  for (const Point obstacle : std::span(seen.obstacles).last(seen.new_obstacles))
    is_outdated_ = is_outdated_ || passes(obstacle, radius + Costmap::ample_room / 2, INFINITY);
  const auto is_near = [&](const Person& person) {
    return passes(person.position + 0.5F * person.velocity, radius + Person::radius + 0.7F, notice);
  };
  const bool is_due = (is_outdated_ && age_ > obstacle_period) ||
                      distance(points_[nearest_], here) > straying ||
                      (age_ > person_period && std::ranges::any_of(seen.people, is_near)) ||
                      (age_ > longest_period && !seen.obstacles.empty() &&
                       percept.speed() < creep && route().size() > 3);
  return !is_due || find_route(percept);
}

/// Takes the straight way to the spot nearby that is furthest from people and from the route, so
/// that someone who is coming the other way can pass.
bool FloorNavigator::step_aside(const Percept& percept) {
  const Point here = percept.position();
  const Surroundings& seen = percept.all.surroundings[percept.env];
  const Costmap& costmap = way_->costmap;
  const float pitch = costmap.lattice.pitch;
  std::pair best(0.0F, here);
  for (int turn = 0; turn < 24; ++turn) {
    const Point direction =
        Point::at_angle(static_cast<float>(turn) * std::numbers::pi_v<float> / 12);
    for (int count = 1; static_cast<float>(count) * pitch < 1.5F; ++count) {
      const Point spot = here + static_cast<float>(count) * pitch * direction;
      float from_people = 2;
      for (const Person& person : seen.people)
        from_people = std::min(from_people, distance(person.position, spot));
      const auto is_in_way = [&](Point obstacle) {
        return distance(obstacle, spot) < sensor_.drive.radius + 3 * obstacle_margin;
      };
      const auto is_approached = [&](const Person& person) {
        return distance(person.position, spot) < 1 + sensor_.drive.radius &&
               (person.position - here).unit().dot(direction) > -0.3F;
      };
      if (costmap.room(spot) < 2 * Costmap::least_room ||
          std::ranges::any_of(seen.obstacles, is_in_way) ||
          std::ranges::any_of(seen.people, is_approached))
        break;
      const float worth = from_people + (passes(spot, 0.8F, 2) ? 0 : 0.3F) +
                          std::abs(direction.cross(Point::at_angle(percept.body(body::heading)))) *
                              distance(spot, here);
      if (worth > best.first) best = {worth, spot};
    }
  }
  if (best.second == here) return false;
  const auto count = static_cast<std::size_t>(distance(here, best.second) / pitch) + 2;
  points_.resize(count);
  rooms_.resize(count);
  for (std::size_t index = 0; index < count; ++index)
    points_[index] = LineSegment{here, best.second}.at(static_cast<float>(index) /
                                                       static_cast<float>(count - 1));
  nearest_ = 0;
  set_speeds(costmap);
  return true;
}

bool FloorNavigator::find_route(const Percept& percept) {
  if (manner_ == Manner::yielding) manner_ = Manner::expecting;
  points_.clear();
  nearest_ = 0;
  age_ = 0;
  is_outdated_ = false;
  if (!way_) return true;

  const Point here = percept.position();
  const Drive& drive = sensor_.drive;
  const Surroundings& seen = percept.all.surroundings[percept.env];
  thread_local std::optional<Costmap> scratch;
  const bool is_as_mapped = seen.obstacles.empty() && seen.people.empty() && blockers_.empty();
  if (!is_as_mapped) scratch = way_->costmap;
  // A hit between two near ones adds nothing: their circles cover its own, to a few millimetres.
  Point last{INFINITY, INFINITY};
  for (std::size_t index = 0; index < seen.obstacles.size(); ++index) {
    const Point obstacle = seen.obstacles[index];
    const bool is_between =
        index + 1 < seen.obstacles.size() &&
        distance(last, obstacle) + distance(obstacle, seen.obstacles[index + 1]) < drive.radius / 3;
    if (is_between || (doubts_ && distance(obstacle, here) > doubted_range)) continue;
    scratch->crowd(last = obstacle, drive.radius + obstacle_margin, 0);
  }
  for (const Point blocker : blockers_)
    scratch->crowd(blocker, drive.radius + Person::radius + 2 * person_margin, 0);
  // People usually move on. So the route only shuns where each is, and where they will be when met.
  for (const auto [position, velocity] : seen.people) {
    const float seconds = distance(position, here) / (drive.top_speed + velocity.length());
    for (const float share : {0.0F, 0.5F, 1.0F}) {
      if (distance(position, here) < notice + 1)
        scratch->crowd(position + share * seconds * velocity,
                       drive.radius + Person::radius + person_margin, Costmap::least_room);
    }
  }
  const Costmap& costmap = is_as_mapped ? way_->costmap : *scratch;

  const int start =
      costmap.nearest_open(here, drive.radius + 2 * (person_margin + costmap.lattice.pitch),
                           [&](int index) { return way_->field[index] != Costmap::unreachable; });
  if (start >= 0) {
    for (const int index : search(costmap, way_->field, start))
      points_.push_back(costmap.lattice.point(index));
  }
  if (points_.empty() && !blockers_.empty()) {
    blockers_.clear();
    manner_ = Manner::yielding;
    return step_aside(percept) || find_route(percept);
  }
  if (points_.empty()) return false;
  if (points_.size() > 1) points_.insert(points_.begin(), here);
  smooth(costmap);
  set_speeds(costmap);
  return true;
}

/// Draws each point toward the middle of two others, first far apart and then near, wherever that
/// leaves it as much room.
void FloorNavigator::smooth(const Costmap& costmap) {
  rooms_.resize(points_.size());
  std::ranges::transform(points_, rooms_.begin(), [&](Point point) {
    return std::min(0.85F * costmap.room(point), Costmap::ample_room * 0.7F);
  });
  const auto count = std::ssize(points_);
  for (long pass = 0; pass < smoothing_passes; ++pass) {
    const long span = std::max(1L, 8L >> (pass / 5));
    for (long index = 1; index + 1 < count; ++index) {
      const long own = std::min({span, index, count - 1 - index});
      const Point moved =
          0.5F * points_[index] + 0.25F * (points_[index - own] + points_[index + own]);
      if (costmap.room(moved) >= rooms_[index]) points_[index] = moved;
    }
  }
}

/// The robot must be able to take each bend, to stop within its lidar's range, and to stop at the
/// end.
void FloorNavigator::set_speeds(const Costmap& costmap) {
  const Drive& drive = sensor_.drive;
  const float braking = 2 * reserve * drive.acceleration;
  const float top =
      std::min(drive.top_speed, std::sqrt(braking * (sensor_.range - drive.radius) / 2));
  const std::size_t last = points_.size() - 1;
  speeds_.assign(points_.size(), 0);
  for (std::size_t index = last; index-- > 0;) {
    rooms_[index] = costmap.room(points_[index]);
    const Point before = points_[index] - points_[index - std::min<std::size_t>(index, 5)];
    const Point after = points_[std::min(index + 5, last)] - points_[index];
    const float bend = index > 2 ? 2 * distance(before.unit(), after.unit()) /
                                       (before.length() + after.length() + 1e-6F)
                                 : 0;
    const float onward = speeds_[index + 1] * speeds_[index + 1] +
                         braking * distance(points_[index], points_[index + 1]);
    speeds_[index] = std::min({top, creep + speed_for_room * rooms_[index],
                               reserve * drive.top_turn_rate / (bend + 1e-6F), std::sqrt(onward)});
  }
}

// The robot looks further ahead when it is quick, and less far where cutting a corner would touch.
std::optional<Detour> FloorNavigator::detour(const Percept& percept) const {
  const std::span<const Point> ahead = route();
  const Point here = percept.position();
  if (ahead.empty() || (ahead.size() == 1 && distance(here, ahead[0]) < 0.02F)) return std::nullopt;
  const float pace = std::max(percept.speed(), speeds_[nearest_] / 2);
  float reach = 0.2F + (0.3F + 2 * sensor_.drive.period) * pace;
  std::size_t index = 0;
  for (; index + 1 < ahead.size() && distance(here, ahead[index]) < reach; ++index)
    reach = std::min(reach, 0.1F + 2 * sensor_.drive.period * pace + 3 * rooms_[nearest_ + index]);
  const float pitch = sensor_.costmap->lattice.pitch;
  const float last_stretch =
      std::sqrt(sensor_.drive.acceleration * std::min(distance(here, ahead.back()), pitch)) / 2;
  return Detour{ahead[index],
                ahead[std::min(index + static_cast<std::size_t>(1 / pitch), ahead.size() - 1)],
                pitch * static_cast<float>(ahead.size()),
                std::max(speeds_[nearest_], std::min(last_stretch, creep))};
}

}  // namespace genz
