#pragma once

#include "genz/percept/region_sensor.hpp"
#include "genz/plan/roadmap.hpp"

namespace genz {

/// Among discs, a vertex stands for a stay of about this many steps.
inline constexpr int dwell_steps = 32;

/// The places among discs, joined by straight lines at the robot's top speed.
class RegionRoadmap : public Roadmap {
 public:
  explicit RegionRoadmap(const RegionSensor& sensor);

  /// Notes where each place is now. The edges stay as they are.
  void observe(const Percept& percept);

  /// Lays the edges. `surcharges` are added to those into each place.
  void connect(std::span<const int> surcharges);

  /// The largest circle in a place, at its offset from the agent along the compass axes.
  [[nodiscard]] const Circle& circle(int place) const { return circles_[place]; }

  void archive(Archive& archive) {
    archive_graph(archive);
    archive(circles_);
  }

 private:
  [[nodiscard]] int steps_for(float metres) const;
  [[nodiscard]] bool borders_ground(int place) const;
  void add_journey(const Circle& from, int to, int surcharge);

  const RegionSensor& sensor_;
  std::vector<Circle> circles_;
};

}  // namespace genz
