#include "genz/world/grid.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "genz/core/error.hpp"
#include "genz/world/encoded.hpp"

namespace genz {

Shape Grid::readings(Sensors sensors) const {
  if (sensors == Sensors::encoded) return encoded_readings(*this);
  if (sensors == Sensors::paper) return {window, window, 1};
  return {window, window, has_one_way ? 5 : has_terrain ? 3 : 2};
}

Shape Grid::full_readings() const {
  const int terrain_channels = readings(Sensors::compact).channels - 2;
  return {window, window, static_cast<int>(alphabet.propositions().size()) + terrain_channels};
}

ChannelLayout Grid::channel_layout() const {
  const int propositions = static_cast<int>(alphabet.propositions().size());
  return {propositions, window * window,
          (full_readings().channels - propositions) * window * window};
}

GridLayout Grid::layout_of(const GridScene& scene, const State& start) const {
  const auto fits = [&](const std::string& row) { return std::ssize(row) == columns; };
  if (std::ssize(scene.rows) != rows || !std::ranges::all_of(scene.rows, fits)) {
    throw InputError("the layout's grid must have {} rows of {} cells", rows, columns);
  }
  GridLayout layout;
  for (const char symbol : scene.rows | std::views::join) {
    const std::size_t kind = terrain_symbols.find(symbol);
    const bool possible = symbol == '.'   ? alphabet.background().has_value()
                          : symbol == '#' ? has_terrain
                                          : has_one_way;
    if (legend.contains(symbol)) {
      layout.cells.push_back({legend.at(symbol)});
    } else if (kind != std::string_view::npos && possible) {
      layout.cells.push_back({alphabet.background().value_or(0), Terrain(kind)});
    } else {
      throw InputError("the layout's grid has '{}', which this world lacks", symbol);
    }
  }
  const auto is_index = [](float value, int count) {
    return value >= 0 && value < static_cast<float>(count) && value == std::floor(value);
  };
  const bool inside = is_index(start[0], rows) && is_index(start[1], columns);
  if (inside) layout.start = cell_at(static_cast<int>(start[0]), static_cast<int>(start[1]));
  if (!inside || layout.cells[layout.start].terrain == Terrain::wall) {
    throw InputError("the start [{}, {}] is not an open cell of the grid", start[0], start[1]);
  }
  return layout;
}

int Grid::cell_at(int row, int column) const {
  if (wrap) return (row % rows + rows) % rows * columns + (column % columns + columns) % columns;
  const bool inside = row >= 0 && row < rows && column >= 0 && column < columns;
  return inside ? row * columns + column : nowhere;
}

std::vector<int> Grid::padded_cells() const {
  std::vector<int> cells;
  for (int row = -window / 2; row < rows + window / 2; ++row) {
    for (int column = -window / 2; column < columns + window / 2; ++column)
      cells.push_back(cell_at(row, column));
  }
  return cells;
}

bool Grid::try_layout(Random& random, GridLayout& layout, std::vector<int>& scratch) const {
  layout.cells = drawn;
  layout.start = starts[random.below(starts.size())];
  const auto scatter_over = [&](std::vector<int>& spots, std::size_t count, const auto& place) {
    std::size_t placed = 0;
    for (std::size_t index = 0; placed < count && index < spots.size(); ++index) {
      const int spot = random.draw(spots, index);
      Cell& cell = layout.cells[spot];
      const bool free = cell.terrain == Terrain::floor && cell.label == alphabet.background();
      if (free && spot != layout.start) cell = place(placed++);
    }
    return placed == count;
  };

  // Walls come first, and ground that they cut off becomes wall, so no region is out of reach.
  if (random_walls > 0) {
    flood(layout, true, scratch);
    const std::vector<int> open = scratch;
    const Cell wall{*alphabet.background(), Terrain::wall};
    if (!scatter_over(scratch, random_walls, [&](std::size_t) { return wall; })) return false;
    flood(layout, true, scratch);
    std::ranges::sort(scratch);
    for (const int cell : open) {
      if (std::ranges::binary_search(scratch, cell)) continue;
      if (layout.cells[cell].label != wall.label) return false;
      layout.cells[cell] = wall;
    }
  }
  for (const Scatter& scatter : scatters) {
    scratch = scatter.spots;
    const auto cell = [&](std::size_t index) { return scatter.cells[index]; };
    if (!scatter_over(scratch, scatter.cells.size(), cell)) return false;
  }
  if (!clear_paths) return true;
  flood(layout, false, scratch);
  const auto walls = std::ranges::count(layout.cells, Terrain::wall, &Cell::terrain);
  return std::ssize(scratch) + walls == std::ssize(layout.cells);
}

void Grid::flood(const GridLayout& layout, bool cross_regions, std::vector<int>& reached) const {
  thread_local std::vector<std::uint8_t> marked;
  marked.assign(layout.cells.size(), 0);
  marked[layout.start] = 1;
  reached.resize(layout.cells.size() + 1);
  reached[0] = layout.start;
  std::size_t count = 1;
  for (std::size_t index = 0; index < count; ++index) {
    const int cell = reached[index];
    if (!cross_regions && index > 0 && layout.cells[cell].label != alphabet.background()) continue;
    for (int action = 0; action < action_count; ++action) {
      const int next = move(layout.cells, cell, action);
      reached[count] = next;  // kept only if it is new, with no branch to mispredict
      count += 1 - std::exchange(marked[next], 1);
    }
  }
  reached.resize(count);
}

}  // namespace genz
