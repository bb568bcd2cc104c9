#pragma once

#include <optional>
#include <span>

#include "genz/core/columns.hpp"
#include "genz/core/threads.hpp"
#include "genz/env/drawing.hpp"
#include "genz/worlds/planar/robot_model.hpp"

struct mjData_;  // NOLINT(readability-identifier-naming): MuJoCo's name

namespace genz {

/// Whether the robot, left alone at this point, keeps falling for want of a floor.
bool falls_at(const RobotModel& robot, float x, float y);

/// Copies of a robot in MuJoCo. It keeps a table up to date that has the body's columns and
/// then the robot's own sensors. A simulation that diverges throws, and is never reset in silence.
class RobotSimulation {
 public:
  /// Accelerations cost about one more substep, so they are left at 0 unless asked for.
  RobotSimulation(const RobotModel& robot, int envs, ColumnView table, bool with_accelerations);

  void use_threads(int threads);
  void use_quick_integrator() { stepped_ = robot_.quick_model.get(); }

  /// Puts a robot on the floor in its starting keyframe, or else its model's own pose.
  void place(int env, const BodyState& state);

  /// Controls run from −1 to 1 over each actuator's range.
  void step(ColumnView controls, std::span<const std::uint8_t> active);

  /// Whether its free body has tipped over or, with legs, sunk to the floor.
  [[nodiscard]] bool has_fallen(int env) const { return postures_[env].has_fallen; }
  [[nodiscard]] float tilt(int env) const { return postures_[env].tilt; }

  void archive(auto& archive) { archive(states_, postures_); }

 private:
  struct Posture {
    float tilt = 0;
    bool has_fallen = false;
  };

  void step_env(int env, ColumnView controls, mjData_& data);
  void record(int env, mjData_& data);
  void record_posture(int env, const mjData_& data);

  const RobotModel& robot_;
  const mjModel_* stepped_ = robot_.model.get();
  ColumnView table_;
  bool with_accelerations_;

  // An environment is a few dozen numbers, which a thread loads into its own large workspace.
  std::vector<std::vector<double>> states_;
  std::vector<Posture> postures_;
  std::vector<std::shared_ptr<mjData_>> workspaces_;
  std::optional<ThreadPool> pool_;
};

}  // namespace genz
