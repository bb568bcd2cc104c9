#pragma once

#include <span>
#include <vector>

#include "genz/core/alphabet.hpp"

namespace genz {

/// A place is a grid's cell, or a patch of ground with one label: a disc, or a part of
/// overlapping discs. Open ground between discs is no place.
inline constexpr int nowhere = -1;

/// What an agent has seen of its world, place by place. This is all that planning ahead uses.
struct Chart {
  struct Place {
    bool seen = false;
    Label label = 0;

    // On open ground only: its offset from the agent along the compass axes, and its size.
    float x = 0;
    float y = 0;
    float radius = 0;
    bool borders_ground = false;
  };

  /// Set before the first survey, to be given the whole map. Only the `optimal` yardstick does.
  bool all_seeing = false;

  bool open_ground = false;  ///< the agent moves freely, rather than a cell a step
  float speed = 0;           ///< on open ground: the top speed, per step
  int lead = 0;              ///< on a grid: how many steps away a policy's target may lie

  std::vector<Place> places;  ///< empty before the first survey
  int unseen = 0;

  /// For each place, `degree` places that adjoin it, padded with `nowhere`. On a grid, these are
  /// where each action leads.
  std::vector<int> exits;
  int degree = 0;

  [[nodiscard]] std::span<const int> exits_of(int place) const {
    return std::span(exits).subspan(static_cast<std::size_t>(place) * degree, degree);
  }
};

}  // namespace genz
