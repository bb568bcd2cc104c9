#pragma once

#include <array>
#include <numbers>
#include <span>

#include "genz/percept/geometry.hpp"

namespace genz {

inline constexpr int scan_beams = 32;
inline constexpr float scan_range = 2;  ///< in metres

/// A beam reads scan_gain · (1 − range / scan_range)⁴, which is steep within braking distance.
inline constexpr float scan_gain = 2.5F;

/// Half a beam's width, for each metre along it. A thinner disc is widened to that, so that none
/// can hide between two beams.
inline constexpr float beam_spread = std::numbers::pi_v<float> / scan_beams;

/// The beams' directions: all the x, and then all the y. The first points ahead.
const std::array<float, 2 * scan_beams>& beam_directions();

/// Writes a reading for each beam from the origin. A wall is its outward direction and its
/// distance.
void scan(std::span<const Circle> discs, std::span<const std::array<float, 3>> walls,
          float* readings);

}  // namespace genz
