#pragma once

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

  /// Names its masses, sizes, motors and sensors, on which a policy's skill depends.
  [[nodiscard]] std::string build() const;

  /// Names everything in the model, included files too.
  [[nodiscard]] std::string content() const;

  std::shared_ptr<const mjModel_> model;
  std::string name;
  int body = 0;
  int substeps = 0;
  float top_speed = 0;        ///< metres a step
  bool point_like = false;    ///< it has the built-in robot's controls, and its policies
  std::vector<int> readings;  ///< indices into MuJoCo's sensor data

  /// The joints that slide the body along x and y and turn it about z; or else its free joint.
  std::vector<int> joints;
};

}  // namespace genz
