#pragma once

#include <algorithm>
#include <cmath>

namespace genz {

/// A point or a vector in the plane, in metres.
struct Point {
  float x = 0;
  float y = 0;

  static Point at_angle(float angle) { return {std::cos(angle), std::sin(angle)}; }

  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  friend Point operator*(float factor, Point point) { return {factor * point.x, factor * point.y}; }
  bool operator==(const Point&) const = default;

  [[nodiscard]] float dot(Point other) const { return x * other.x + y * other.y; }
  [[nodiscard]] float cross(Point other) const { return x * other.y - y * other.x; }
  [[nodiscard]] float length() const { return std::sqrt(dot(*this)); }

  /// Of length 1, unless it is zero.
  [[nodiscard]] Point unit() const { return 1 / (length() + 1e-20F) * *this; }

  /// Turned a quarter turn anticlockwise.
  [[nodiscard]] Point left() const { return {-y, x}; }

  /// Turned through the angle of a unit vector.
  [[nodiscard]] Point turned(Point by) const { return by.x * *this + by.y * left(); }
};

inline float distance(Point from, Point to) {
  return (to - from).length();
}

struct Circle {
  float x = 0;
  float y = 0;
  float radius = 0;

  [[nodiscard]] Point centre() const { return {x, y}; }
  bool operator==(const Circle&) const = default;
};

/// The distance between two circles' edges, which is negative where they overlap.
inline float gap(const Circle& first, const Circle& second) {
  return distance(first.centre(), second.centre()) - first.radius - second.radius;
}

struct LineSegment {
  Point from;
  Point to;

  /// The point this share of the way along.
  [[nodiscard]] Point at(float share) const { return from + share * (to - from); }

  /// The share of the way along at which its line passes nearest to a point.
  [[nodiscard]] float project(Point point) const {
    return (point - from).dot(to - from) / ((to - from).dot(to - from) + 1e-20F);
  }

  [[nodiscard]] Point nearest_to(Point point) const {
    return at(std::clamp(project(point), 0.0F, 1.0F));
  }

  /// Calls `visit` with each share of the way along at which it crosses a circle's edge.
  void for_each_crossing(const Circle& circle, const auto& visit) const {
    const float middle = project(circle.centre());
    const Point aside = at(middle) - circle.centre();
    const float square = circle.radius * circle.radius - aside.dot(aside);
    if (square <= 0 || from == to) return;
    const float half = std::sqrt(square) / distance(from, to);
    for (const float share : {middle - half, middle + half}) {
      if (share > 0 && share <= 1) visit(share);
    }
  }
};

}  // namespace genz
