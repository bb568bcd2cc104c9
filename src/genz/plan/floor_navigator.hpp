#pragma once

#include "genz/agent/subgoal.hpp"
#include "genz/core/archive.hpp"
#include "genz/plan/floor_places.hpp"

namespace genz {

/// Keeps a route along one way through a building, round whatever the robot finds on it.
class FloorNavigator {
 public:
  explicit FloorNavigator(const ScanSensor& sensor) : sensor_(sensor) {}

  /// Says whether there is a route. With no way, the robot is to stand still. If it `doubts`, it
  /// counts on obstacles that are out of sight to have gone.
  bool set_way(const Percept& percept, std::shared_ptr<const FloorPlaces::Way> way,
               bool doubts = false);

  /// Follows a step, and finds a new route if need be. Says whether there still is one.
  bool follow(const Percept& percept);

  /// Empty where the robot is to stand still.
  [[nodiscard]] std::optional<Detour> detour(const Percept& percept) const;

  [[nodiscard]] std::span<const Point> route() const {
    return std::span(points_).subspan(nearest_);
  }

  /// `way` is the one that was set.
  void archive(Archive& archive, std::shared_ptr<const FloorPlaces::Way> way) {
    archive(points_, speeds_, rooms_, nearest_, age_, doubts_, is_outdated_, held_, manner_,
            blockers_);
    way_ = std::move(way);
  }

 private:
  /// How it treats people. A robot that has been held up goes on to the next.
  enum class Manner : std::uint8_t {
    expecting,  ///< them to move on
    rounding,   ///< those that are near, as obstacles until they are seen to have gone
    yielding,   ///< the route is only to step aside
  };

  bool find_route(const Percept& percept);
  bool step_aside(const Percept& percept);
  void smooth(const Costmap& costmap);
  void set_speeds(const Costmap& costmap);

  /// Whether the next so many metres of the route pass this near to a point.
  [[nodiscard]] bool passes(Point point, float reach, float metres) const;

  const ScanSensor& sensor_;
  std::shared_ptr<const FloorPlaces::Way> way_;

  // For each point of the route. They are about a pitch apart.
  std::vector<Point> points_;
  std::vector<float> speeds_;
  std::vector<float> rooms_;

  std::size_t nearest_ = 0;
  float age_ = 0;                ///< in seconds
  float held_ = 0;               ///< seconds for which it has stood beside a person
  std::vector<Point> blockers_;  ///< where people stood who held it up
  Manner manner_ = Manner::expecting;
  bool doubts_ = false;
  bool is_outdated_ = false;  ///< an obstacle has been seen near it
};

}  // namespace genz
