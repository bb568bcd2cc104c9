#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include "genz/core/random.hpp"
#include "genz/percept/percepts.hpp"

namespace genz {

/// Senses a grid of cells, on which the actions are up, down, left and right. A percept holds every
/// cell, and an agent uses only those within `sight`.
struct CellSensor {
  static constexpr const char* kind = "grid";
  static constexpr int action_count = 4;
  static constexpr int window_limit = 9;

  /// A measurement gives a cell as its label, or else as a negative code for its terrain.
  static constexpr int code_of(Terrain terrain) {
    return terrain == Terrain::wall ? -1 : -2 - static_cast<int>(terrain);
  }
  static constexpr Terrain terrain_of(int code) {
    return code >= 0 ? Terrain::floor : code == -1 ? Terrain::wall : Terrain(-2 - code);
  }
  static constexpr int lowest_code = -5;

  [[nodiscard]] int place_count() const { return rows * columns; }

  /// A measurement is the agent's row and column, and then the code of each cell, row by row.
  static constexpr int row_index = 0;
  static constexpr int column_index = 1;
  static constexpr int first_cell_index = 2;
  [[nodiscard]] int measurement_size() const { return first_cell_index + place_count(); }

  [[nodiscard]] std::unique_ptr<Percepts> make_percepts(int count) const;
  void measure(const Percept& percept, float* row) const;
  void set_measurement(const float* row, Label label, const Alphabet& alphabet,
                       Percepts& percepts) const;

  /// Brings `named_cells` up to date with an environment's cells.
  void list_named_cells(const Alphabet& alphabet, Percepts& percepts, int env) const;

  /// In steps as the crow flies, to the nearest cell in sight that has one of these labels.
  [[nodiscard]] float distance_to(const Percept& percept, const LabelSet& labels) const;

  /// A cell such as a planner might set as the waypoint; if `near`, one beside the agent.
  int random_place(const Percept& percept, bool near, Random& random) const;

  /// The cell there, after wrapping, or `nowhere` past an edge.
  [[nodiscard]] int cell_at(int row, int column) const;

  /// Rows down and columns across from one cell to another, the short way round.
  [[nodiscard]] std::pair<int, int> offset(int from, int to) const;

  /// Where an action leads: `cell` itself when the way is barred.
  [[nodiscard]] int move(std::span<const Cell> cells, int cell, int action) const {
    const int next = neighbours[cell][action];
    if (!has_terrain) return next;
    const Terrain here = cells[cell].terrain;
    if (next == nowhere || (here != Terrain::floor && here != Terrain(action))) return cell;
    const Terrain there = cells[next].terrain;
    return there == Terrain::wall || there == Terrain(action ^ 1) ? cell : next;
  }

  [[nodiscard]] bool window_covers_all() const {
    return window >= (wrap ? std::max(rows, columns) : 2 * std::max(rows, columns) - 1);
  }

  /// On an open grid a policy finds its own way to any cell. Elsewhere its waypoints must be near.
  [[nodiscard]] bool is_open() const { return window_covers_all() && !has_terrain; }
  [[nodiscard]] int waypoint_range() const { return is_open() ? window : std::min(3, window / 2); }

  int rows = 0;
  int columns = 0;
  bool wrap = false;
  int sight = 0;             ///< how many cells the agent sees each way
  int window = 0;            ///< the side of the square that a policy is shown
  bool has_terrain = false;  ///< walls, edges or one-way cells
  bool has_one_way = false;
  std::vector<std::array<int, action_count>> neighbours;
};

}  // namespace genz
