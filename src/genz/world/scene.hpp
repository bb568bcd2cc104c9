#pragma once

#include <array>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "genz/core/alphabet.hpp"

namespace genz {

/// The agent: (x, y, θ, ẋ, ẏ, θ̇) among zones, or (row, column) and zeros on a grid.
using State = std::array<float, 6>;

struct GridScene {
  std::vector<std::string> rows;  ///< a symbol a cell, as in a drawn map
  std::map<char, Label> legend;
};

struct ZoneScene {
  struct Zone {
    std::string name;
    float x, y, radius;  ///< now

    // A moving zone goes round a circle of radius `travel`. It is now at the angle `phase` on
    // that circle, which grows by `rate` a step.
    float travel, phase, rate;
  };

  std::vector<Zone> zones;
  float half_width;
  float half_height;
};

/// A layout.
using Scene = std::variant<GridScene, ZoneScene>;

}  // namespace genz
