#pragma once

#include <span>

#include "genz/core/columns.hpp"
#include "genz/percept/geometry.hpp"

// The vector code of a RegionSensor. No robot's result depends on the others.
namespace genz {

/// Writes the cosine and the sine of each heading.
void find_directions(const float* headings, std::size_t count, float* cosines, float* sines);

/// A disc as the contact test needs it.
struct ContactDisc {
  int circle;
  float radius;
  float group;
  float bit;  ///< a power of two that is its own within its group
};

/// For each of `count` points, writes the group that it is in and the sum of the bits of the discs
/// that cover it; 0 and 0 on open ground. `centres` has an x and a y column for each circle.
void find_contacts(std::span<const ContactDisc> discs, ColumnView centres, ColumnView points,
                   std::size_t count, ColumnView contacts);

/// How far something is from a segment, and which thing it is.
struct Nearest {
  float clearance;
  int index;
};

/// Of the first `count` discs in a table of three equal columns: x, y and the radius.
Nearest find_nearest_disc(std::span<const float> discs, std::size_t count,
                          const LineSegment& segment);

}  // namespace genz
