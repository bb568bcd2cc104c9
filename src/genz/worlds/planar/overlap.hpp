#pragma once

#include "genz/percept/region_sensor.hpp"

namespace genz {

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
