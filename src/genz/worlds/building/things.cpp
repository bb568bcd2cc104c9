#include "genz/worlds/building/things.hpp"

#include <utility>

namespace genz {

Thing::Thing(const Area& area) : bound(area.disc), polygon(area.polygon) {
  if (polygon.empty()) return;
  const auto [low, high] = area.bounds();
  const Point centre = 0.5F * (low + high);
  bound = {centre.x, centre.y, distance(centre, high)};
}

float Thing::distance_to(Point point) const {
  if (polygon.empty()) return distance(point, bound.centre()) - bound.radius;
  float least = INFINITY;
  for (Point from = polygon.back(); const Point to : polygon)
    least = std::min(least,
                     distance(point, LineSegment{std::exchange(from, to), to}.nearest_to(point)));
  return least < bound.radius && area().contains(point) ? -least : least;
}

float Thing::range(Point from, Point direction) const {
  const Point offset = bound.centre() - from;
  const float square =
      bound.radius * bound.radius - offset.cross(direction) * offset.cross(direction);
  if (square < 0) return INFINITY;
  if (polygon.empty())
    return offset.dot(direction) > 0 ? std::max(offset.dot(direction) - std::sqrt(square), 0.0F)
                                     : INFINITY;
  float least = INFINITY;
  for (Point last = polygon.back() - from; const Point corner : polygon) {
    const Point next = corner - from;
    if (direction.cross(last) * direction.cross(next) < 0) {
      const float along = last.cross(next) / direction.cross(next - last);
      if (along >= 0) least = std::min(least, along);
    }
    last = next;
  }
  return least;
}

}  // namespace genz
