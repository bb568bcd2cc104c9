#pragma once

#include <array>
#include <memory>
#include <string>

#include "genz/core/alphabet.hpp"
#include "genz/percept/lattice.hpp"

namespace genz {

/// The walls of a building, as its map shows them. All beyond the map is solid.
class FloorPlan {
 public:
  explicit FloorPlan(Bitmap solid_cells);

  /// The distance to the nearest wall. It errs high by at most 2 mm, and low only midway between
  /// two.
  [[nodiscard]] float clearance(Point at) const {
    return solid.lattice.interpolate(clearances, at);
  }

  /// Exactly whether a disc overlaps a wall.
  [[nodiscard]] bool touches(const Circle& disc) const;

  /// Lowers each range to the first wall along that direction, which has length 1.
  void cast(Point from, std::span<const Point> directions, std::span<float> ranges) const;

  Bitmap solid;
  std::vector<float> clearances;  ///< of the lattice's points

 private:
  /// For each cell: 0 if it is solid, and else 1 more than its distance from a wall, in pitches.
  std::vector<std::uint8_t> leaps_;
};

/// A disc, a polygon or a mask.
struct Area {
  [[nodiscard]] bool contains(Point point) const;

  /// The corners of a box that holds it.
  [[nodiscard]] std::array<Point, 2> bounds() const;

  /// Polygons that cover it.
  [[nodiscard]] std::vector<std::vector<Point>> outlines() const;

  Circle disc;  ///< unless it is one of the others
  std::vector<Point> polygon;
  std::shared_ptr<const Bitmap> mask;
};

struct FloorRegion {
  std::vector<std::string> names;
  Area area;
};

/// The regions of a building, which may overlap freely, and the labels that they give.
class RegionMap {
 public:
  /// Adds to `alphabet` each label that some point of the lattice has. Throws InputError if that is
  /// too many, or if a region has no such point.
  RegionMap(std::vector<FloorRegion> all, const Lattice& lattice, Alphabet& alphabet);

  /// Exact, but for an overlap so thin that it has no label, where the later region counts.
  [[nodiscard]] Label label_at(Point point) const;

  std::vector<FloorRegion> regions;
  std::vector<Label> labels;  ///< of the lattice's points

 private:
  /// A set of regions. They form a tree, in which a child has one later region more.
  struct Cover {
    std::vector<std::string> names;
    std::vector<int> children;  ///< for each region; 0 if there is none
    std::optional<Label> label;
  };

  std::vector<std::array<Point, 2>> bounds_;
  std::vector<Cover> covers_;
};

}  // namespace genz
