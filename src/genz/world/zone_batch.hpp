#pragma once

#include "genz/world/point_robot.hpp"
#include "genz/world/robot_simulation.hpp"
#include "genz/world/zone_sensors.hpp"
#include "genz/world/zones.hpp"

namespace genz {

/// The environments of a Zones world. Its motion is in zone_batch.cpp, what a policy senses in
/// zone_readings.cpp, what a planner knows in zone_chart.cpp, and what it shares with a real robot
/// in zone_telemetry.cpp.
class ZoneBatch : public VectorEnv {
 public:
  ZoneBatch(const Zones& zones, int envs, ObservationForm sensors);

  void reset(int env, Random random) override;
  void restart(int env) override;
  void reset_to(int env, const Scene& scene, const State& state) override;
  void observe_everything(float* rows) override;
  void observe_channels(std::span<const int> envs, float* rows) override;
  void step(ColumnView actions, std::span<const std::uint8_t> active) override;
  void set_subgoal(int env, const Subgoal& subgoal) override;
  void observe(std::span<const int> envs, float* rows) override;
  void interpret(std::span<const int> envs, ColumnView answers, ColumnView actions) const override;
  bool survey(int env, Chart& chart) override;
  int pick_place(int env, bool near, Random& random) const override;
  void telemetry(int env, float* row) override;
  void mimic(int env, const float* row, Label label) override;
  void use_threads(int threads) override;
  [[nodiscard]] Scene scene(int env) const override;
  [[nodiscard]] State state(int env) const override;

 private:
  /// A beacon that the environment's focus shows, and on which lidar.
  struct Echo {
    int beacon;
    int lidar;
    LidarResponse response;
  };

  /// Something that a lidar shows, in the body frame.
  struct Sighting {
    Circle circle;
    int lidar;
    LidarResponse response;
  };

  struct EnvState {
    Random random;
    ZoneLayout layout;
    int steps = 0;                ///< counted only where regions move or actions are delayed
    std::vector<Circle> beacons;  ///< where they are now
    std::vector<Echo> echoes;
    Subgoal subgoal;
    Circle station{NAN, NAN};  ///< where the robot was when it was last left without a goal
    /// Of the last readings: −1 if they were back to front, and −1 if they were left for right.
    std::array<float, 2> mirror{1, 1};
    std::vector<std::array<float, 2>> sent;  ///< the last `delay` + 1 actions, as a ring
  };

  void start_from(int env, const State& state);
  void position_cluster(int env, int cluster);
  void mark_centres(int env, int cluster);
  void touch(int first_env, int count);
  [[nodiscard]] int place_of(int cluster, std::uint32_t cover) const;

  [[nodiscard]] Echo echo_of(int beacon, int lidar) const;
  void show(int env, int beacon, int lidar) { envs_[env].echoes.push_back(echo_of(beacon, lidar)); }
  void show_hazards(int env, const Subgoal& subgoal);
  [[nodiscard]] int surroundings(int env) const;
  void sight(int env, std::span<const Echo> echoes, bool with_context);
  void blur(int env);
  void draw_lidars(int env, float* lidars);
  void read_everything(int env, float gain, float* body, float* lidars);
  void read_compact(int env, float* row);
  void read_paper(int env, float* row) const;
  void read_sensors(int env, float* end_of_row) const;
  float jitter(int env) { return noise_ > 0 ? noise_ * envs_[env].random.normal() : 0; }

  const Zones& zones_;
  ObservationForm sensors_;
  Label ground_;
  float noise_;
  bool moves_ = false;
  std::vector<EnvState> envs_;

  std::vector<int> cluster_marks_;  ///< each cluster's first among `marks_`
  std::vector<DiscMark> marks_;

  // A row an environment.
  Columns robots_;
  Columns centres_;
  Columns contacts_;
  using Contact = std::array<float, 2>;
  std::vector<Contact> known_contacts_;  ///< those from which `places` were last looked up

  std::optional<RobotSimulation> simulation_;
  std::vector<Echo> every_echo_;  ///< each disc, on the lidar of each of its names
  std::vector<Sighting> sightings_;
  Lidar lidar_;
};

}  // namespace genz
