#pragma once

#include "genz/percept/floor_plan.hpp"

namespace genz {

/// A solid disc or polygon of one episode, which the map does not show.
struct Thing {
  Thing() = default;
  explicit Thing(const Area& area);

  /// From its edge; negative inside.
  [[nodiscard]] float distance_to(Point point) const;

  /// How far along a direction of length 1 a ray meets it; infinite if it does not.
  [[nodiscard]] float range(Point from, Point direction) const;

  [[nodiscard]] Area area() const { return {bound, polygon}; }
  void archive(auto& archive) { archive(bound, polygon); }

  Circle bound;  ///< the thing itself, unless it is a polygon
  std::vector<Point> polygon;
};

inline bool touches(std::span<const Thing> things, const Circle& disc) {
  return std::ranges::any_of(things, [&](const Thing& thing) {
    const Point offset = thing.bound.centre() - disc.centre();
    const float reach = thing.bound.radius + disc.radius;
    return offset.dot(offset) < reach * reach && thing.distance_to(disc.centre()) < disc.radius;
  });
}

}  // namespace genz
