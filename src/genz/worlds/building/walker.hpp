#pragma once

#include "genz/worlds/building/building.hpp"
#include "genz/worlds/building/things.hpp"

namespace genz {

/// A simulated person, who walks from one destination to another. Most step round the robot. The
/// rest walk on until they bump into it, and only then go round.
struct Walker : Person {
  /// Empty if there was no room for one.
  static std::optional<Walker> place(const Building::Footpaths& paths,
                                     std::span<const Thing> things, const Circle& robot,
                                     Random& random);

  /// Says whether they have just bumped into the robot.
  bool step(const Building::Footpaths& paths, std::span<const Thing> things, const Circle& robot,
            float seconds, Random& random);

  [[nodiscard]] Circle disc() const { return {position.x, position.y, radius}; }

  float speed = 0;
  bool gives_way = true;
  bool is_touching = false;
  int destination = 0;
  Point aim;               ///< a point a little way along their path
  float until_review = 0;  ///< seconds, after which they look for the next such point
  float until_bored = 0;   ///< seconds, after which they go elsewhere if they have made no headway
  Costmap::Cost least_cost = Costmap::unreachable;
};

}  // namespace genz
