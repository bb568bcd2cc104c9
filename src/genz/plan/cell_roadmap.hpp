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

  /// Adds what is in sight now, and says whether anything was new.
  bool observe(const Percept& percept);

  void archive(Archive& archive) {
    archive_graph(archive);
    archive(seen_, unseen_);
  }

 private:
  void connect(std::span<const Cell> cells);

  const CellSensor& sensor_;
  int sight_;
  std::vector<std::uint8_t> seen_;
  int unseen_ = 0;
};

}  // namespace genz
