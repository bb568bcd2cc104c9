#pragma once

#include <mutex>

#include "genz/env/world.hpp"

namespace genz {

/// Something solid that the map does not show, and the chance that an episode has it.
struct Unmapped {
  Area area;
  float chance = 1;
};

/// A differential-drive robot on a floor plan, and the rules by which its layouts are drawn.
class Building final : public World {
 public:
  /// The ways that people take.
  struct Footpaths {
    Costmap costmap;
    std::vector<int> spots;                          ///< where they may start
    std::vector<std::vector<Costmap::Cost>> fields;  ///< one for each place that they walk to
  };

  [[nodiscard]] std::unique_ptr<VectorEnv> make_env(int count,
                                                    bool with_accelerations) const override;

  [[nodiscard]] const ScanSensor& scans() const { return std::get<ScanSensor>(sensor); }

  /// Finds the `spots`, and notes each region that the robot cannot get to. Throws InputError if it
  /// has nowhere to start.
  void survey();

  // These are made on first use.
  [[nodiscard]] const Footpaths& footpaths() const;
  [[nodiscard]] std::shared_ptr<const std::vector<Drawing::Outline>> scenery() const;

  std::optional<Point> start;
  std::optional<float> start_heading;
  std::vector<int> spots;  ///< the points of the costmap at which the robot, or a box, may be put
  std::vector<Unmapped> unmapped;
  int boxes = 0;

 private:
  mutable std::mutex mutex_;
  mutable std::optional<Footpaths> footpaths_;
  mutable std::shared_ptr<std::vector<Drawing::Outline>> scenery_;
};

}  // namespace genz
