#include "genz/plan/cell_roadmap.hpp"

#include <utility>

namespace genz {

CellRoadmap::CellRoadmap(const CellSensor& sensor, bool sees_all)
    : Roadmap(sensor.place_count(), 1),
      sensor_(sensor),
      sight_(sees_all ? std::max(sensor.rows, sensor.columns) : sensor.sight) {}

void CellRoadmap::forget() {
  seen_.assign(places_, 0);
  unseen_ = places_;
}

bool CellRoadmap::observe(const Percept& percept) {
  const int before = unseen_;
  const int down = std::min(sight_, sensor_.rows);
  const int across = std::min(sight_, sensor_.columns);
  const auto [row, column] = std::div(percept.place(), sensor_.columns);
  for (int y = row - down; y <= row + down && unseen_ > 0; ++y) {
    for (int x = column - across; x <= column + across; ++x) {
      const int cell = sensor_.cell_at(y, x);
      if (cell != nowhere && std::exchange(seen_[cell], 1) == 0) --unseen_;
    }
  }
  const bool is_new = unseen_ < before || percept.all.cells_changed;
  if (is_new) connect(percept.cells());
  return is_new;
}

/// It reads only the cells that have been seen. Any other neighbour may yet be entered.
void CellRoadmap::connect(std::span<const Cell> cells) {
  clear();
  for (int cell = 0; cell < places_; ++cell) {
    bool is_frontier = false;
    for (int action = 0; action < CellSensor::action_count && seen_[cell] != 0; ++action) {
      const int next = sensor_.neighbours[cell][action];
      const Terrain terrain = cells[cell].terrain;
      const bool may_leave = terrain == Terrain::floor || terrain == Terrain(action);
      if (may_leave && next != nowhere && seen_[next] == 0) {
        is_frontier = true;
      } else {
        edges_.push_back({sensor_.move(cells, cell, action), 1});
      }
    }
    add_vertex(seen_[cell] != 0 ? cells[cell].label : 0, is_frontier);
  }
}

}  // namespace genz
