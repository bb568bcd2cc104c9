#pragma once

#include <optional>

#include "genz/env/world.hpp"
#include "genz/worlds/planar/overlap.hpp"
#include "genz/worlds/planar/robot_model.hpp"

namespace genz {

struct Pose {
  float x = 0;
  float y = 0;
  float heading = 0;
};

/// One disc, or several that overlap, placed and moved as one. Clusters never touch each other,
/// so the labels that a world can produce are known before any layout is drawn.
struct Cluster {
  [[nodiscard]] float turn_rate() const { return speed > 0 ? speed / travel : 0; }

  std::vector<Circle> discs;  ///< in the cluster's own frame
  std::vector<std::vector<std::string>> names;
  bool fixed = false;  ///< its frame is the world's
  float keep_out = 0;  ///< unless fixed, the radius around its origin that placement keeps clear
  float travel = 0;    ///< the radius of the circle on which it moves
  float speed = 0;     ///< metres a step
};

struct PlanarLayout {
  Pose start;
  std::vector<Pose> clusters;
  std::vector<float> phases;  ///< of the clusters' movements
};

/// A robot among discs in a rectangular arena, and the rules by which its layouts are drawn.
class Planar final : public World {
 public:
  [[nodiscard]] std::unique_ptr<VectorEnv> make_env(int count,
                                                    bool with_accelerations) const override;

  [[nodiscard]] std::vector<std::string> included_files() const override;

  [[nodiscard]] const RegionSensor& regions() const { return std::get<RegionSensor>(sensor); }

  /// Makes one attempt at a layout, and says whether everything found room.
  bool try_layout(Random& random, PlanarLayout& layout) const;

  /// The layout that has these zones, which are in the order of the world's own drawings. Throws
  /// InputError if this world could not have it.
  [[nodiscard]] PlanarLayout layout_of(const std::vector<Drawing::Disc>& zones, Pose first) const;

  float margin = 0;                 ///< random placement keeps this far from the walls
  std::optional<RobotModel> robot;  ///< in place of our own point robot
  std::optional<Pose> start;
  std::vector<Cluster> clusters;  ///< one for each of the sensor's groups
};

}  // namespace genz
