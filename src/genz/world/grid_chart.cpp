#include <algorithm>

#include "genz/world/grid_batch.hpp"

namespace genz {

bool GridBatch::survey(int env, Chart& chart) {
  if (chart.places.empty()) {
    chart.places.resize(grid_.place_count);
    chart.unseen = grid_.place_count;
    chart.degree = Grid::action_count;
    chart.exits.assign(chart.places.size() * chart.degree, nowhere);
    chart.lead = lead();
  }
  const int unseen = chart.unseen;
  if (unseen == 0) return false;
  const int down = std::min(chart.all_seeing ? grid_.rows : grid_.sight, grid_.rows);
  const int across = std::min(chart.all_seeing ? grid_.columns : grid_.sight, grid_.columns);
  const auto [row, column] = std::div(places[env], grid_.columns);
  for (int y = row - down; y <= row + down && chart.unseen > 0; ++y) {
    for (int x = column - across; x <= column + across; ++x) {
      const int cell = grid_.cell_at(y, x);
      if (cell != nowhere && !chart.places[cell].seen) discover(env, cell, chart);
    }
  }
  return chart.unseen < unseen;
}

int GridBatch::pick_place(int env, bool near, Random& random) const {
  const std::vector<Cell>& cells = envs_[env].layout.cells;
  if (is_open() && !near) return random.below(cells.size());
  int cell = places[env];
  for (int steps = near ? 1 : 1 + random.below(3 * lead()); steps > 0; --steps) {
    cell = grid_.move(cells, cell, random.below(Grid::action_count));
  }
  return cell;
}

/// Until a neighbour has been seen, the chart assumes that it can be entered.
void GridBatch::discover(int env, int cell, Chart& chart) const {
  const std::vector<Cell>& cells = envs_[env].layout.cells;
  chart.places[cell] = {.seen = true, .label = cells[cell].label};
  --chart.unseen;
  for (int action = 0; action < Grid::action_count; ++action) {
    const int next = grid_.neighbours[cell][action];
    const Terrain terrain = cells[cell].terrain;
    const bool allowed = terrain == Terrain::floor || terrain == Terrain(action);
    const bool known = next == nowhere || chart.places[next].seen;
    chart.exits[cell * chart.degree + action] =
        allowed && !known ? next : grid_.move(cells, cell, action);
    if (next == nowhere || !known) continue;
    chart.exits[next * chart.degree + (action ^ 1)] = grid_.move(cells, next, action ^ 1);
  }
}

}  // namespace genz
