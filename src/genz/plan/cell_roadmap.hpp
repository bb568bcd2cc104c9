#pragma once

#include "genz/percept/cell_sensor.hpp"
#include "genz/plan/roadmap.hpp"

namespace genz {

/// The cells that an agent has had in sight. Each edge is one step.
class CellRoadmap : public Roadmap {
 public:
  /// With `sees_all`, the whole grid is in sight.
  CellRoadmap(const CellSensor& sensor, bool sees_all);

  void forget();

  /// Notes what is in sight now. The edges stay as they are.
  void observe(const Percept& percept);

  /// Lays the edges between the cells that have been seen.
  void connect(const Percept& percept);

  /// Whether cells have been seen since then, and whether any has a label that none had before.
  [[nodiscard]] bool is_stale() const { return news_ != News::none; }
  [[nodiscard]] bool has_new_label() const { return news_ == News::labels; }

  /// The first cell on the shortest way to one that borders the unseen, through `open` labels, or
  /// `nowhere`. It looks no further than that cell, and uses all that has been seen.
  [[nodiscard]] int step_to_frontier(const Percept& percept, const LabelSet& open) const;

  void archive(Archive& archive) {
    archive_graph(archive);
    archive(seen_, unseen_, labels_seen_, news_);
  }

 private:
  enum class News : std::uint8_t { none, cells, labels };

  /// Where an action leads from a cell that has been seen, or `nowhere` if that has not.
  [[nodiscard]] int known_move(std::span<const Cell> cells, int cell, int action) const;

  const CellSensor& sensor_;
  int sight_;
  std::vector<std::uint8_t> seen_;
  int unseen_ = 0;
  LabelSet labels_seen_;
  News news_ = News::none;
};

}  // namespace genz
