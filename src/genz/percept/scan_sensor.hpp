#pragma once

#include "genz/core/random.hpp"
#include "genz/percept/costmap.hpp"
#include "genz/percept/drive.hpp"

namespace genz {

/// Senses a differential-drive robot in a building: its pose on a known map, its speeds, a lidar's
/// scan, and the people that it can see.
struct ScanSensor {
  static constexpr const char* kind = "building";

  /// A measurement has x, y, θ, the speed and the turn rate; then the ranges, in which `range` is
  /// no return; then for each person x, y, ẋ, ẏ and whether they are seen; and last any pending
  /// commands.
  static constexpr int measured_columns = 5;
  static constexpr int person_columns = 5;

  [[nodiscard]] int place_count() const { return static_cast<int>(regions->regions.size()); }
  [[nodiscard]] int measurement_size() const {
    return measured_columns + beams + person_columns * people + 2 * delay;
  }

  [[nodiscard]] std::unique_ptr<Percepts> make_percepts(int count) const;
  void measure(const Percept& percept, float* row) const;
  void set_measurement(const float* row, Label label, const Alphabet& alphabet,
                       Percepts& percepts) const;

  /// Adds their names and labels to `alphabet`, in which what is there already keeps its number.
  void set_regions(std::vector<FloorRegion> all, Alphabet& alphabet);

  /// Its own lidar's, with no return in any beam.
  [[nodiscard]] Scan empty_scan() const;

  /// Puts a command at the back of those that are pending, and gives the one that now takes effect.
  std::array<float, 2> delayed(std::array<float, 2> command, Percepts& percepts, int env) const;

  std::shared_ptr<const FloorPlan> plan;
  std::shared_ptr<const Costmap> costmap;  ///< for this robot
  std::shared_ptr<const RegionMap> regions;
  Drive drive;

  int beams = 120;
  float range = 8;
  float field_of_view = 2 * std::numbers::pi_v<float>;
  int people = 0;
  int delay = 0;    ///< steps before a command takes effect
  float noise = 0;  ///< the deviation of ranges and of sensed speeds; wheels slip by that share too
};

}  // namespace genz
