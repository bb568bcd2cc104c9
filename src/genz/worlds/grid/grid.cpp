#include "genz/worlds/grid/grid.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "genz/core/error.hpp"

namespace genz {

GridLayout Grid::layout_of(const std::vector<std::string>& map, float start_row,
                           float start_column) const {
  const CellSensor& grid = cells();
  const auto fits = [&](const std::string& row) { return std::ssize(row) == grid.columns; };
  if (std::ssize(map) != grid.rows || !std::ranges::all_of(map, fits)) {
    throw InputError("the layout's grid must have {} rows of {} cells", grid.rows, grid.columns);
  }
  GridLayout layout;
  for (const char symbol : map | std::views::join) {
    const std::size_t kind = terrain_symbols.find(symbol);
    const bool possible = symbol == '.'   ? alphabet.background().has_value()
                          : symbol == '#' ? grid.has_terrain
                                          : grid.has_one_way;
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
  const bool inside = is_index(start_row, grid.rows) && is_index(start_column, grid.columns);
  if (inside)
    layout.start = grid.cell_at(static_cast<int>(start_row), static_cast<int>(start_column));
  if (!inside || layout.cells[layout.start].terrain == Terrain::wall) {
    throw InputError("the start [{}, {}] is not an open cell of the grid", start_row, start_column);
  }
  return layout;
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
  if (has_enclosed_cell(layout)) return false;
  const auto walls =
      cells().has_terrain ? std::ranges::count(layout.cells, Terrain::wall, &Cell::terrain) : 0;
  return flood(layout, false, scratch) + walls == cells().place_count();
}

/// Most layouts that fail do so because regions surround some cell, which is quick to see.
bool Grid::has_enclosed_cell(const GridLayout& layout) const {
  const CellSensor& grid = cells();
  const int ground = ground_label();
  const auto way_in = [&](int cell) {
    return cell == nowhere ? 0
                           : int{layout.cells[cell].label == ground} + int{cell == layout.start};
  };
  for (int cell = 0; cell < grid.place_count(); ++cell) {
    const auto [above, below, left, right] = grid.neighbours[cell];
    const int ways_in = way_in(above) + way_in(below) + way_in(left) + way_in(right);
    if (ways_in == 0 && cell != layout.start && layout.cells[cell].terrain != Terrain::wall)
      return true;
  }
  return false;
}

int Grid::flood(const GridLayout& layout, bool cross_regions, std::vector<int>& crossed) const {
  const CellSensor& grid = cells();
  // The loop has no branch that depends on the layout, since none could be predicted.
  enum class Mark : std::uint8_t { met, dead_end, way_on };
  thread_local std::vector<Mark> storage;
  storage.resize(grid.place_count());
  Mark* marks = storage.data();
  const int ground = ground_label();
  std::ranges::transform(layout.cells, marks, [=](Cell cell) {
    return cross_regions || cell.label == ground ? Mark::way_on : Mark::dead_end;
  });

  crossed.resize(grid.place_count() + 1);
  int* const first = crossed.data();
  int* end = first;
  marks[*end++ = layout.start] = Mark::met;
  int met = 1;
  for (const int* cell = first; cell != end; ++cell) {
    for (int action = 0; action < CellSensor::action_count; ++action) {
      *end = grid.move(layout.cells, *cell, action);
      const Mark mark = std::exchange(marks[*end], Mark::met);
      met += mark != Mark::met ? 1 : 0;
      end += mark == Mark::way_on ? 1 : 0;
    }
  }
  crossed.resize(end - first);
  return met;
}

}  // namespace genz
