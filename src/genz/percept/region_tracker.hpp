#pragma once

#include <complex>

#include "genz/percept/region_sensor.hpp"
#include "genz/percept/tracker.hpp"

namespace genz {

/// Averages out noise, finds how discs move, and predicts the robot and the discs through a delay.
class RegionTracker final : public Tracker {
 public:
  RegionTracker(const RegionSensor& sensor, int envs);

  /// Elsewhere the estimates would be the percepts themselves.
  static bool is_needed(const RegionSensor& sensor) {
    return sensor.is_restless() || (sensor.delay > 0 && sensor.has_known_dynamics);
  }

  void reset(int env) override { episodes_[env].is_new = true; }
  void update(const Percepts& sensed, std::span<const int> envs) override;
  [[nodiscard]] const Percepts& estimates() const override { return estimates_; }
  void archive(Archive& archive) override {
    archive(episodes_, group_sums_, disc_sums_, estimates_);
  }

 private:
  using Complex = std::complex<double>;

  struct Episode {
    bool is_new = true;
    Point last_position;
  };

  /// A least-squares fit of z = centre + arm·u to a disc's sensed positions z, where u is how far
  /// round its orbit it was then, as a complex number that is 1 now. Old positions weigh less.
  struct GroupSums {
    double weight = 0;  ///< Σ w
    Complex turns;      ///< Σ w·u
  };
  struct DiscSums {
    Complex positions;  ///< Σ w·z
    Complex unturned;   ///< Σ w·z·ū
  };

  void estimate_speeds(const Percept& sensed);
  void estimate_group(const Percept& sensed, int index);
  void predict_robots(std::span<const int> envs);

  const RegionSensor& sensor_;
  std::vector<Episode> episodes_;
  std::vector<GroupSums> group_sums_;  ///< by environment, and then by group
  std::vector<DiscSums> disc_sums_;    ///< by environment, and then by circle
  std::vector<Complex> step_turns_;    ///< how far each group goes round in a step
  std::vector<Complex> delay_turns_;   ///< and during the delay
  Percepts estimates_;
  Columns controls_;
};

}  // namespace genz
