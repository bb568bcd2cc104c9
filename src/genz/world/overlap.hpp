#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace genz {

struct Circle {
  float x = 0;
  float y = 0;
  float radius = 0;

  bool operator==(const Circle&) const = default;
};

/// The distance between two circles' edges, which is negative where they overlap.
inline float gap(const Circle& first, const Circle& second) {
  const float across = first.x - second.x;
  const float up = first.y - second.y;
  return std::sqrt(across * across + up * up) - first.radius - second.radius;
}

inline constexpr int overlap_limit = 20;

/// The ground that is covered by exactly one choice among overlapping discs.
struct Face {
  std::uint32_t cover = 0;  ///< a bit for each of those discs

  /// Circles inside it that roughly fill it, largest first. A lidar sees it through them.
  std::vector<Circle> circles;
};

/// Every face of at most `overlap_limit` discs.
std::vector<Face> find_faces(std::span<const Circle> discs);

}  // namespace genz
