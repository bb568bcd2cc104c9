#pragma once

#include <complex>
#include <optional>

#include "genz/world/overlap.hpp"
#include "genz/world/robot_model.hpp"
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

/// A circle that a lidar can see, in its cluster's frame.
struct Beacon : Circle {
  // Its centre is first + along · (last − first) + shift, as complex numbers, where those are the
  // centres of two zones of a scene.
  int first = 0;
  int last = 0;
  std::complex<float> along;
  std::complex<float> shift;
};

struct ZoneLayout {
  Pose start;
  std::vector<Pose> clusters;
  std::vector<float> phases;  ///< of the clusters' movements
};

/// A robot among discs in a rectangular arena. The point robot's controls are thrust and turn.
class Zones final : public World {
 public:
  static constexpr int body_telemetry = 8;

  [[nodiscard]] std::unique_ptr<VectorEnv> batch(int envs, ObservationForm sensors) const override;
  [[nodiscard]] Shape readings(ObservationForm sensors) const override;
  [[nodiscard]] Shape full_readings() const override;
  [[nodiscard]] ChannelLayout channel_layout() const override;
  [[nodiscard]] int measurement_size() const override;

  /// Whether the robot drives alike forward and backward, with thrust and turn.
  [[nodiscard]] bool is_point_like() const { return !robot || robot->point_like; }

  /// Lists the beacons, once the clusters and places are known.
  void list_beacons();

  /// Makes one attempt at a layout, and says whether everything found room.
  bool try_layout(Random& random, ZoneLayout& layout) const;

  /// The layout that a scene shows, its zones being in the order of the world's own scenes.
  /// Throws InputError if this world could not have it.
  [[nodiscard]] ZoneLayout layout_of(const ZoneScene& scene, const State& state) const;

  float half_width = 0;
  float half_height = 0;
  float margin = 0;                 ///< random placement keeps this far from the walls
  float noise = 0;                  ///< the deviation of sensed positions and speeds
  int delay = 0;                    ///< steps before an action takes effect
  std::optional<RobotModel> robot;  ///< in place of our own point robot
  std::optional<Pose> start;
  std::vector<Cluster> clusters;
  std::vector<ZonePlace> zone_places;

  // Each cluster's discs and then, where it has several, the circles that fill its faces.
  std::vector<Beacon> beacons;
  std::vector<int> cluster_beacons;  ///< each cluster's first, and a last entry for the end
  std::vector<int> place_beacons;    ///< each place's first
  int zone_count = 0;                ///< in a scene, which lists a disc once for each name
};

}  // namespace genz
