#pragma once

#include <optional>

#include "genz/world/overlap.hpp"
#include "genz/world/world.hpp"

namespace genz {

struct Pose {
  float x = 0;
  float y = 0;
  float heading = 0;
};

/// One disc, or several that overlap, placed and moved as one. Clusters never touch each other,
/// so the labels that a world can produce are known before any layout is drawn.
struct Cluster {
  std::vector<Circle> discs;  ///< in the cluster's own frame
  std::vector<std::vector<std::string>> names;
  bool fixed = false;  ///< its frame is the world's
  float keep_out = 0;  ///< otherwise: no other thing's keep-out comes this close to its origin
  float travel = 0;    ///< the radius of the circle on which it moves
  float speed = 0;     ///< metres a step
  int first_place = 0;
  int end_place = 0;
};

/// A face of a cluster.
struct ZonePlace : Face {
  int cluster = 0;
  Label label = 0;
};

struct ZoneLayout {
  Pose start;
  std::vector<Pose> clusters;
  std::vector<float> phases;  ///< of the clusters' movements
};

/// A point robot among discs in a rectangular arena. The controls are thrust and turn.
class Zones final : public World {
 public:
  [[nodiscard]] std::unique_ptr<Batch> batch(int lanes, Sensors sensors) const override;
  [[nodiscard]] Shape readings(Sensors sensors) const override;
  [[nodiscard]] Shape full_readings() const override;

  /// Makes one attempt at a layout, and says whether everything found room.
  bool try_layout(Random& random, ZoneLayout& layout) const;

  /// The layout that a scene shows, its zones being in the order of the world's own scenes.
  /// Throws InputError if this world could not have it.
  [[nodiscard]] ZoneLayout layout_of(const ZoneScene& scene, const State& state) const;

  float half_width = 0;
  float half_height = 0;
  float margin = 0;  ///< random placement keeps this far from the walls
  float noise = 0;   ///< the deviation of sensed positions and speeds
  int delay = 0;     ///< steps before an action takes effect
  std::optional<Pose> start;
  std::vector<Cluster> clusters;
  std::vector<ZonePlace> zone_places;
};

}  // namespace genz
