#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "genz/core/settings.hpp"

struct mjModel_;  // NOLINT(readability-identifier-naming): MuJoCo's name

namespace genz {

/// A robot that MuJoCo simulates. Threads share it.
struct RobotModel {
  /// Reads a world file's `robot` table. A model's path is relative to `folder`.
  RobotModel(const Setting& table, const std::filesystem::path& folder);

  [[nodiscard]] int controls() const;

  /// The action that brings each control as near to 0 as its range allows; or, with legs, as near
  /// to its keyframe's value.
  [[nodiscard]] std::vector<float> neutral_action() const;

  [[nodiscard]] bool is_free() const { return joints.size() == 1; }

  /// How many numbers follow the body's columns: the listed sensors', or else proprioception.
  [[nodiscard]] int own_sensors() const;

  /// A hash of everything in the model, included files too.
  [[nodiscard]] std::string content() const;

  std::shared_ptr<const mjModel_> model;
  std::shared_ptr<const mjModel_> quick_model;  ///< the same, but never with the RK4 integrator
  std::string name;
  int body = 0;
  int keyframe = -1;  ///< where episodes start; with −1, in the pose that the model is drawn in
  int substeps = 0;
  float top_speed = 0;              ///< metres a step
  bool point_like = false;          ///< it has the built-in robot's controls and symmetry
  std::vector<int> sensor_indices;  ///< indices into MuJoCo's sensor data
  bool senses_dynamics = false;     ///< a sensor needs more than the poses and velocities of bodies

  /// It has a free body, and joints that all have limits, so none is a wheel's.
  bool has_legs = false;

  /// With legs and no listed sensors, it senses its own posture: these of MuJoCo's positions and
  /// velocities, and then `posture_size` numbers about its body.
  std::vector<int> joint_positions;
  std::vector<int> joint_speeds;

  /// The vertical in the body's frame, its angular velocity, its height and its vertical speed.
  static constexpr int posture_size = 8;

  // In metres, as it starts.
  double height = 0;  ///< of the body's origin
  double extent = 0;  ///< from there to its furthest part, seen from above

  /// The joints that slide the body along x and y and turn it about z; or else its free joint.
  std::vector<int> joints;

  /// A free body's quaternion when it starts with a heading of 0.
  std::array<double, 4> orientation{};
};

}  // namespace genz
