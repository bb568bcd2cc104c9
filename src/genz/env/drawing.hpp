#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "genz/core/alphabet.hpp"
#include "genz/percept/geometry.hpp"

namespace genz {

/// An agent's x, y and heading and the speed of each, in the order of body::Column.
using BodyState = std::array<float, 6>;

/// A layout as shapes to draw. y points up.
struct Drawing {
  struct Disc {
    std::string name;
    float x, y, radius;  ///< now

    // A moving disc goes round a circle of radius `travel`. It is now at the angle `phase` on
    // that circle, which grows by `rate` a step.
    float travel, phase, rate;
  };

  /// A region of a building or, with no name, its walls.
  struct Outline {
    std::string name;
    std::vector<std::vector<Point>> polygons;
  };

  /// Whether the agent hops from tile to tile, where it would otherwise glide.
  [[nodiscard]] bool is_tiled() const { return !tiles.empty(); }

  float width = 0;
  float height = 0;
  std::vector<Disc> discs;

  /// Unit squares that cover it, top row first: `.` is floor, `#` is solid, `^v<>` are arrows, and
  /// any other symbol is in the legend.
  std::vector<std::string> tiles;
  std::map<char, Label> legend;

  // In a building.
  Point centre;  ///< elsewhere, it is the origin
  std::shared_ptr<const std::vector<Outline>> scenery;
  std::vector<std::vector<Point>> unmapped;
  float robot_radius = 0;
};

}  // namespace genz
