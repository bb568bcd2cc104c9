#pragma once

#include <cmath>
#include <vector>

#include "genz/core/alphabet.hpp"
#include "genz/core/columns.hpp"
#include "genz/core/ending.hpp"
#include "genz/percept/surroundings.hpp"

namespace genz {

/// A place is a grid's cell, or a patch of ground with one label: a disc, or a part of
/// overlapping discs. Open ground between discs is no place.
inline constexpr int nowhere = -1;

/// The first four are one-way cells, in the order of the actions that they allow.
enum class Terrain : std::uint8_t { up, down, left, right, floor, wall };

struct Cell {
  Label label = 0;
  Terrain terrain = Terrain::floor;
};

/// The columns that describe a robot in a plane. Its own sensors follow them, and then under a
/// delay the actions that are still on their way, oldest first.
namespace body {
enum Column : int {  // NOLINT(performance-enum-size): it indexes columns
  x,
  y,
  heading,
  x_speed,
  y_speed,
  turn_speed,
  forward_acceleration,
  side_acceleration,
  cosine,  ///< of the heading
  sine,
  column_count
};
}  // namespace body

/// All that agents may know at one step, with a row for each environment. A simulator, a user's
/// `sense` and a real robot fill the same thing. The world's sensor says which parts are in use.
struct Percepts {
  explicit Percepts(int count, int body_columns = 0, int circles = 0, int tracked_circles = 0)
      : labels(count),
        endings(count),
        places(count, nowhere),
        body(body_columns, count),
        centres(2 * circles, count),
        tracks(3 * tracked_circles, count) {
    for (int env = 0; env < count; ++env) every_env.push_back(env);
  }

  [[nodiscard]] int size() const { return static_cast<int>(labels.size()); }

  void archive(auto& archive) {
    archive(labels, endings, places, cells, named_cells, body, centres, tracks, readings,
            surroundings);
  }

  std::vector<int> every_env;  ///< 0, 1, 2 and so on

  std::vector<Label> labels;
  std::vector<Ending> endings;  ///< of the last step
  std::vector<int> places;      ///< where the agent is, or `nowhere`

  /// A cell has changed or a still disc has moved since the last step, as only a real agent's can.
  bool layout_changed = false;

  // From a CellSensor.
  std::vector<std::vector<Cell>> cells;       ///< row by row
  std::vector<std::vector<int>> named_cells;  ///< listed if some may lie outside the window

  // From a RegionSensor.
  Columns body;
  Columns centres;  ///< x and y of each of the sensor's circles
  Columns tracks;   ///< a RegionSensor::Track for each, where a RegionTracker has added them

  // From a ChannelSensor.
  std::vector<float> readings;  ///< for each environment, the user's readings and then the channels

  // From a ScanSensor, which also fills the body.
  std::vector<Surroundings> surroundings;
};

/// One environment's row of the percepts.
struct Percept {
  const Percepts& all;
  int env;

  [[nodiscard]] Label label() const { return all.labels[env]; }
  [[nodiscard]] Ending ending() const { return all.endings[env]; }
  [[nodiscard]] int place() const { return all.places[env]; }
  [[nodiscard]] const std::vector<Cell>& cells() const { return all.cells[env]; }
  [[nodiscard]] float body(int column) const { return all.body[column][env]; }
  [[nodiscard]] Point position() const { return {body(body::x), body(body::y)}; }

  /// Over the ground, in metres a second; 0 in a world with no robot body.
  [[nodiscard]] float speed() const {
    if (all.body.columns() == 0) return 0;
    return std::sqrt(body(body::x_speed) * body(body::x_speed) +
                     body(body::y_speed) * body(body::y_speed));
  }
};

}  // namespace genz
