#pragma once

#include <memory>

#include "genz/core/archive.hpp"
#include "genz/logic/monitor.hpp"
#include "genz/percept/world_spec.hpp"

namespace genz {

/// What a shield enforces: a monitor's verdict from one of its states, or else a fixed set of
/// labels to keep out of.
struct SafetyRule {
  /// Where a label leads. With no monitor, there is one state beside `Monitor::violated`.
  [[nodiscard]] int next(int from, Label label) const {
    if (monitor != nullptr) return monitor->next(from, label);
    return hazards[label] ? Monitor::violated : from;
  }

  LabelSet hazards;  ///< the labels that would violate it now
  const Monitor* monitor = nullptr;
  int state = Monitor::initial;
};

/// The last check on one environment's actions. It passes an action only if, from the next state,
/// some backup keeps the rule for ever. docs/method.md states the guarantee.
class Shield {
 public:
  virtual ~Shield() = default;

  /// Must be called at the start of an episode, and whenever the rule changes.
  virtual void set_rule(const Percept& percept, const SafetyRule& rule, bool starts_episode) = 0;

  /// Replaces an unsafe action, which is one environment's row, and says whether it did.
  virtual bool filter(const Percept& percept, ColumnView action) = 0;

  /// `rule` must be the last one that was set. It is not saved, since it points to a monitor.
  virtual void archive(Archive& archive, const SafetyRule& rule) = 0;
};

/// Null where the world's dynamics are unknown.
std::unique_ptr<Shield> make_shield(const WorldSpec& world);

std::unique_ptr<Shield> make_cell_shield(const CellSensor& sensor);
std::unique_ptr<Shield> make_region_shield(const RegionSensor& sensor, int labels);
std::unique_ptr<Shield> make_scan_shield(const ScanSensor& sensor);

}  // namespace genz
