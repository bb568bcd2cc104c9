#pragma once

#include <vector>

#include "genz/core/archive.hpp"
#include "genz/percept/obstacles.hpp"

namespace genz {

/// A way from one point to another round obstacles, as straight segments between corners.
struct Route {
  /// Finds the shortest that keeps a comfortable clearance, unless a narrower way is much shorter.
  /// The clearances are multiples of `unit`. Says whether there is any way.
  bool find(const Obstacles& obstacles, LineSegment ends, float unit);

  /// From one of its points to the end.
  [[nodiscard]] float length_from(std::size_t first) const;

  void archive(Archive& archive) { archive(points, clearance, movers); }

  std::vector<Point> points;  ///< with both ends; empty if there is no way
  float clearance = 0;        ///< that it keeps, except beside its ends

  /// Ignored only if there is no other way. The shield then finds the moment to cross an orbit.
  Obstacles::Movers movers = Obstacles::Movers::swept;
};

/// Whether a segment keeps `clearance`. Where an end has less, the part beside it needs only that.
/// If not, `blocker` is set to the obstacle that is in the way.
bool is_clear(const Obstacles& obstacles, Obstacles::Movers movers, const LineSegment& segment,
              float clearance, int* blocker = nullptr);

}  // namespace genz
