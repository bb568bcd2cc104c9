#pragma once

#include <string_view>

#include "genz/env/world.hpp"

namespace genz {

/// For each Terrain.
inline constexpr std::string_view terrain_symbols = "^v<>.#";

struct GridLayout {
  std::vector<Cell> cells;  ///< row by row
  int start = 0;
};

/// Cells that each episode places at random.
struct Scatter {
  std::vector<int> spots;   ///< where they may go
  std::vector<Cell> cells;  ///< what goes there
};

/// A world of cells, and the rules by which its layouts are drawn.
class Grid final : public World {
 public:
  [[nodiscard]] std::unique_ptr<VectorEnv> make_env(int count,
                                                    bool with_accelerations) const override;

  [[nodiscard]] const CellSensor& cells() const { return std::get<CellSensor>(sensor); }

  /// Makes one attempt at a layout, and says whether it keeps the world's rules.
  bool try_layout(Random& random, GridLayout& layout, std::vector<int>& scratch) const;

  /// The layout that these rows of symbols show. Throws InputError if this world could not have it.
  [[nodiscard]] GridLayout layout_of(const std::vector<std::string>& map, float start_row,
                                     float start_column) const;

  bool clear_paths = false;  ///< every cell must be reachable without crossing a region
  int random_walls = 0;
  std::vector<Cell> drawn;
  std::vector<int> starts;  ///< one is picked for each episode
  std::vector<Scatter> scatters;
  std::map<char, Label> legend;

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
