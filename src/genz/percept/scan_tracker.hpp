#pragma once

#include "genz/percept/scan_sensor.hpp"
#include "genz/percept/tracker.hpp"

namespace genz {

/// Remembers the points at which scans have met something that is neither on the map nor a tracked
/// person, until a later scan sees past them. It also predicts the robot through a delay.
class ScanTracker final : public Tracker {
 public:
  /// Obstacles are remembered to within this many metres.
  static constexpr float resolution = 0.025F;

  ScanTracker(const ScanSensor& sensor, int envs)
      : sensor_(sensor), estimates_(sensor.make_percepts(envs)), memories_(envs) {}

  void reset(int env) override;
  void update(const Percepts& sensed, std::span<const int> envs) override;
  [[nodiscard]] const Percepts& estimates() const override { return *estimates_; }
  void archive(Archive& archive) override { archive(*estimates_, memories_); }

 private:
  struct Memory {
    void archive(Archive& archive) { archive(keys, steps, last); }

    std::vector<std::int64_t> keys;  ///< of the obstacles' cells, in rising order
    long steps = 0;
    DriveState last;  ///< as it was sensed
  };

  void forget_cleared(int env, const DriveState& lidar);
  void remember_hits(int env, const DriveState& lidar);

  const ScanSensor& sensor_;
  std::unique_ptr<Percepts> estimates_;
  std::vector<Memory> memories_;

  std::vector<Point> directions_;  ///< of a scan's beams, from its first
  float increment_ = 0;            ///< between those
};

}  // namespace genz
