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
  labels_seen_.reset();
}

void CellRoadmap::observe(const Percept& percept) {
  if (percept.all.layout_changed) news_ = News::labels;
  if (unseen_ == 0) return;
  const int down = std::min(sight_, sensor_.rows);
  const int across = std::min(sight_, sensor_.columns);
  const auto [row, column] = std::div(percept.place(), sensor_.columns);
  for (int y = row - down; y <= row + down && unseen_ > 0; ++y) {
    for (int x = column - across; x <= column + across; ++x) {
      const int cell = sensor_.cell_at(y, x);
      if (cell == nowhere || std::exchange(seen_[cell], 1) != 0) continue;
      --unseen_;
      const Label label = percept.cells()[cell].label;
      news_ = std::max(news_, labels_seen_[label] ? News::cells : News::labels);
      labels_seen_.set(label);
    }
  }
}

int CellRoadmap::known_move(std::span<const Cell> cells, int cell, int action) const {
  const int next = sensor_.neighbours[cell][action];
  const Terrain terrain = cells[cell].terrain;
  const bool may_leave = terrain == Terrain::floor || terrain == Terrain(action);
  return may_leave && next != nowhere && seen_[next] == 0 ? nowhere
                                                          : sensor_.move(cells, cell, action);
}

void CellRoadmap::connect(const Percept& percept) {
  if (std::exchange(news_, News::none) == News::none) return;
  const std::span<const Cell> cells = percept.cells();
  clear();
  for (int cell = 0; cell < places_; ++cell) {
    bool is_frontier = false;
    for (int action = 0; action < CellSensor::action_count && seen_[cell] != 0; ++action) {
      if (const int next = known_move(cells, cell, action); next == nowhere) {
        is_frontier = true;
      } else {
        edges_.push_back({next, 1});
      }
    }
    add_vertex(seen_[cell] != 0 ? cells[cell].label : 0, is_frontier);
  }
}

int CellRoadmap::step_to_frontier(const Percept& percept, const LabelSet& open) const {
  // Each cell that is reached, with the first step of the way to it.
  thread_local std::vector<std::pair<int, int>> reached;
  thread_local std::vector<std::uint8_t> is_reached;
  is_reached.resize(std::max<std::size_t>(is_reached.size(), places_));
  reached.assign(1, {percept.place(), nowhere});
  is_reached[percept.place()] = 1;
  int found = nowhere;
  for (std::size_t index = 0; index < reached.size() && found == nowhere; ++index) {
    const auto [cell, first_step] = reached[index];
    for (int action = 0; action < CellSensor::action_count; ++action) {
      const int next = known_move(percept.cells(), cell, action);
      if (next == nowhere) {
        found = first_step;
      } else if (open[percept.cells()[next].label] && std::exchange(is_reached[next], 1) == 0) {
        reached.emplace_back(next, index == 0 ? next : first_step);
      }
    }
  }
  for (const auto& [cell, first_step] : reached) is_reached[cell] = 0;
  return found;
}

}  // namespace genz
