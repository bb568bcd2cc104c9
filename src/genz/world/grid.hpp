#pragma once

#include <string_view>

#include "genz/world/world.hpp"

namespace genz {

/// The first four are one-way cells, in the order of the actions that they allow.
enum class Terrain : std::uint8_t { up, down, left, right, floor, wall };
inline constexpr std::string_view terrain_symbols = "^v<>.#";

/// For each Terrain: wall, and the vertical and horizontal directions of a one-way cell.
inline constexpr std::array<std::array<float, 3>, 6> terrain_readings{
    {{0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}, {0, 0, 0}, {1, 0, 0}}};

/// How brightly a goal just past the window shows on its rim.
inline constexpr float far_goal_shade = 0.45F;

struct Cell {
  Label label = 0;
  Terrain terrain = Terrain::floor;
};

struct GridLayout {
  std::vector<Cell> cells;  ///< row by row
  int start = 0;
};

/// Cells that each episode places at random.
struct Scatter {
  std::vector<int> spots;   ///< where they may go
  std::vector<Cell> cells;  ///< what goes there
};

/// A world of cells. The actions are up, down, left and right.
class Grid final : public World {
 public:
  static constexpr int action_count = 4;

  [[nodiscard]] std::unique_ptr<VectorEnv> batch(int envs, ObservationForm sensors) const override;
  [[nodiscard]] Shape readings(ObservationForm sensors) const override;
  [[nodiscard]] Shape full_readings() const override;
  [[nodiscard]] ChannelLayout channel_layout() const override;

  /// The agent's row and column, and then each cell, row by row: its label, or else −1 for a wall
  /// and −2 to −5 for one-way cells that lead up, down, left and right.
  [[nodiscard]] int measurement_size() const override { return 2 + place_count; }

  [[nodiscard]] bool window_covers_all() const {
    return window >= (wrap ? std::max(rows, columns) : 2 * std::max(rows, columns) - 1);
  }

  /// The cells of the grid with a border of half a window around it, row by row.
  [[nodiscard]] std::vector<int> padded_cells() const;

  /// The cell there, after wrapping, or `nowhere` past an edge.
  [[nodiscard]] int cell_at(int row, int column) const;

  /// Where an action leads: `cell` itself when the way is barred.
  [[nodiscard]] int move(std::span<const Cell> cells, int cell, int action) const {
    const int next = neighbours[cell][action];
    if (!has_terrain) return next;
    const Terrain here = cells[cell].terrain;
    if (next == nowhere || (here != Terrain::floor && here != Terrain(action))) return cell;
    const Terrain there = cells[next].terrain;
    return there == Terrain::wall || there == Terrain(action ^ 1) ? cell : next;
  }

  /// Makes one attempt at a layout, and says whether it keeps the world's rules.
  bool try_layout(Random& random, GridLayout& layout, std::vector<int>& scratch) const;

  /// The layout that a scene shows. Throws InputError if this world could not have it.
  [[nodiscard]] GridLayout layout_of(const GridScene& scene, const State& start) const;

  int rows = 0;
  int columns = 0;
  bool wrap = false;
  bool clear_paths = false;  ///< every cell must be reachable without crossing a region
  int sight = 0;             ///< how many cells the agent sees each way
  int window = 0;            ///< the side of the square that the policy is shown
  bool has_terrain = false;  ///< walls, edges or one-way cells
  bool has_one_way = false;
  int random_walls = 0;

  std::vector<Cell> drawn;
  std::vector<int> starts;  ///< one is picked for each episode
  std::vector<Scatter> scatters;
  std::map<char, Label> legend;
  std::vector<std::array<int, action_count>> neighbours;

 private:
  /// −1 where every cell has a name.
  [[nodiscard]] int ground_label() const {
    return alphabet.background() ? *alphabet.background() : -1;
  }
  [[nodiscard]] bool has_enclosed_cell(const GridLayout& layout) const;

  /// Counts the cells that can be reached from the start, and lists those that can be crossed.
  int flood(const GridLayout& layout, bool cross_regions, std::vector<int>& crossed) const;
};

}  // namespace genz
