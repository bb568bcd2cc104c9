#pragma once

#include "genz/observe/observer.hpp"

namespace genz {

/// For each Terrain: wall, and the vertical and horizontal directions of a one-way cell.
inline constexpr std::array<std::array<float, 3>, 6> terrain_features{
    {{0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}, {0, 0, 0}, {1, 0, 0}}};

/// Pixel values in the paper's single-channel observation.
inline constexpr float reach_shade = 1;
inline constexpr float avoid_shade = 0.5F;
inline constexpr float agent_shade = 0.2F;

/// How brightly a goal just past the window shows on its rim.
inline constexpr float far_goal_shade = 0.45F;

/// The square of cells around an agent that a policy is shown.
struct CellWindow {
  explicit CellWindow(const CellSensor& cells) : sensor(cells) {
    for (int row = -cells.window / 2; row < cells.rows + cells.window / 2; ++row) {
      for (int column = -cells.window / 2; column < cells.columns + cells.window / 2; ++column)
        padded.push_back(cells.cell_at(row, column));
    }
  }

  [[nodiscard]] int padded_width() const { return sensor.columns + sensor.window - 1; }

  /// The cells of one of its rows, when the agent is at `place`. Past an edge they are `nowhere`.
  [[nodiscard]] std::span<const int> row(int place, int y) const {
    const auto [top, left] = std::div(place, sensor.columns);
    return std::span(padded).subspan((top + y) * padded_width() + left, sensor.window);
  }

  /// How many of its outer rings are out of sight, and so left blank.
  [[nodiscard]] int unseen_border() const { return std::max(0, sensor.window / 2 - sensor.sight); }

  /// How many of the terrain features this grid needs.
  [[nodiscard]] int terrain_channels() const {
    return sensor.has_one_way ? 3 : sensor.has_terrain ? 1 : 0;
  }

  const CellSensor& sensor;
  std::vector<int> padded;  ///< the grid's cells with a border of half a window, row by row
};

/// The reduced observation as a graph. Tests check the loops of cells.cpp against it.
graph::Value trace_window(const graph::Inputs& inputs, const CellWindow& window,
                          const Alphabet& alphabet, int channels);

}  // namespace genz
