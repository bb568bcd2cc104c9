#pragma once

#include "genz/agent/manoeuvre.hpp"
#include "genz/agent/shield.hpp"

namespace genz {

/// Reads the labels along a trajectory, where keeping clear of today's hazards is not enough:
///
/// - Entering one region can forbid another. After `a`, `G(a -> G !b)` forbids `b`, so the robot
///   must not come through `a` too fast to stop short of `b`.
/// - Where discs overlap, a region can be thinner than a step, and the monitor would miss it.
class EdgeWatch {
 public:
  EdgeWatch(const RegionSensor& sensor, int labels);

  /// Lists the discs at whose edges either can happen.
  void set_rule(const SafetyRule& rule);

  /// From a point to the nearest of those edges.
  [[nodiscard]] float distance(const Percept& percept, Point point) const;

  /// Whether a trajectory keeps the rule, even if it strays by `margin`, and jumps no region. A
  /// margin of 0 is for a second look at a backup, and asks only whether the rule is kept.
  bool allows(const Percept& percept, const Trajectory& trajectory, float margin);

 private:
  [[nodiscard]] LabelSet later_hazards();
  bool follow(const Percept& percept, const Trajectory& trajectory, Point shift, bool checks_jumps);
  [[nodiscard]] int place_at(const Percept& percept, Point point) const;
  [[nodiscard]] int dwell(int state, Label label) const;

  const RegionSensor& sensor_;
  int labels_;
  SafetyRule rule_;
  std::vector<int> watched_;  ///< circles

  // Scratch space.
  std::vector<int> states_;
  std::vector<const RegionSensor::Group*> near_;
  std::vector<float> crossings_;
};

}  // namespace genz
