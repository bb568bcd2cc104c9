#pragma once

#include "genz/percept/region_sensor.hpp"

namespace genz {

/// The ground that has some labels, as shapes for routes and the shield to keep clear of: whole
/// discs, arcs where only part of a disc counts, and the arena's walls.
class Obstacles {
 public:
  /// A disc on its way round its orbit.
  struct Mover {
    Circle orbit;
    Point arm;  ///< from the orbit's centre to its own, now
    float radius;
    float turn_rate;
  };

  /// Whether a mover counts as all the ground that it sweeps, or not at all.
  enum class Movers : bool { swept, ignored };

  static constexpr int wall = -1;

  explicit Obstacles(const RegionSensor& sensor);

  /// Finds them in a percept. The place `spared` is left out, whatever its label. Each shape is
  /// enlarged by its track's error.
  void find(const Percept& percept, const LabelSet& labels, int spared = nowhere);

  /// The index is `wall`, or one for circle(). The clearance is negative within a whole disc or
  /// past a wall, and 0 across an arc.
  [[nodiscard]] Nearest nearest(const LineSegment& segment, Movers movers = Movers::swept) const;

  [[nodiscard]] float clearance(Point point, Movers movers = Movers::swept) const {
    return nearest({point, point}, movers).clearance;
  }

  [[nodiscard]] int size() const { return discs_ + static_cast<int>(arcs_.size()); }

  /// A disc, or the circle on which an arc lies.
  [[nodiscard]] Circle circle(int index) const;

  [[nodiscard]] const std::vector<Mover>& movers() const { return movers_; }

  void archive(auto& archive) { archive(columns_, discs_, still_discs_, arcs_, movers_); }

 private:
  struct Arc {
    Circle circle;
    Point middle;        ///< the direction from the circle's centre
    float least_cosine;  ///< of the angle from that to any of its points
    float error;

    [[nodiscard]] float clearance(const LineSegment& segment) const;
  };

  void add_disc(const Circle& disc);
  void add_arcs(const Percept& percept, const RegionSensor::Group& group, int disc,
                const auto& counts);

  const RegionSensor& sensor_;
  std::size_t capacity_;
  std::vector<float> columns_;  ///< x, y and radius: still discs and the ends of arcs, then movers
  int discs_ = 0;
  int still_discs_ = 0;
  std::vector<Arc> arcs_;
  std::vector<Mover> movers_;
  std::vector<float> angles_;
};

}  // namespace genz
