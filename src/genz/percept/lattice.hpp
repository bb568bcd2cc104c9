#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "genz/percept/geometry.hpp"

namespace genz {

/// Points in a square pattern, numbered row by row from the lower left. A point is also the lower
/// left corner of the cell with its number.
struct Lattice {
  [[nodiscard]] int size() const { return columns * rows; }
  [[nodiscard]] Point extent() const { return point(size() - 1) - origin; }

  [[nodiscard]] Point point(int index) const {
    const auto [row, column] = std::div(index, columns);
    return origin + pitch * Point{static_cast<float>(column), static_cast<float>(row)};
  }

  /// In pitches from the origin, and clamped to lie in a cell.
  [[nodiscard]] Point coordinates(Point at) const {
    const Point scaled = 1 / pitch * (at - origin);
    return {std::clamp(scaled.x, 0.0F, static_cast<float>(columns) - 1.002F),
            std::clamp(scaled.y, 0.0F, static_cast<float>(rows) - 1.002F)};
  }

  [[nodiscard]] int cell_at(Point at) const { return index_of(coordinates(at)); }
  [[nodiscard]] int nearest(Point at) const {
    return index_of(coordinates(at) + Point{0.5F, 0.5F});
  }

  [[nodiscard]] bool covers(Point at) const {
    const Point offset = at - origin;
    return offset.x >= 0 && offset.y >= 0 && offset.x < extent().x && offset.y < extent().y;
  }

  /// `values` has one for each point.
  template <class Value>
  [[nodiscard]] float interpolate(const std::vector<Value>& values, Point at) const {
    const Point place = coordinates(at);
    const Value* low = &values[index_of(place)];
    const float across = place.x - static_cast<float>(static_cast<int>(place.x));
    const float up = place.y - static_cast<float>(static_cast<int>(place.y));
    const auto along = [&](const Value* row) -> float {
      return row[0] + across * (row[1] - row[0]);
    };
    return along(low) + up * (along(low + columns) - along(low));
  }

  /// Calls `visit(index, point)` for the points in a box, and some just outside it.
  void for_each_in(Point low, Point high, const auto& visit) const {
    const Point first = coordinates(low);
    const Point last = coordinates(high);
    for (int row = static_cast<int>(first.y); row <= static_cast<int>(last.y) + 1; ++row) {
      for (int column = static_cast<int>(first.x); column <= static_cast<int>(last.x) + 1; ++column)
        visit(row * columns + column,
              origin + pitch * Point{static_cast<float>(column), static_cast<float>(row)});
    }
  }

  void for_each_near(Point centre, float reach, const auto& visit) const {
    for_each_in(centre - Point{reach, reach}, centre + Point{reach, reach}, visit);
  }

  [[nodiscard]] int index_of(Point place) const {
    return static_cast<int>(place.y) * columns + static_cast<int>(place.x);
  }

  Point origin;
  float pitch = 1;  ///< in metres
  int columns = 2;
  int rows = 2;
};

/// A flag for each cell of a lattice.
struct Bitmap {
  [[nodiscard]] bool at(Point point) const {
    return lattice.covers(point) && cells[lattice.cell_at(point)] != 0;
  }

  /// Rectangles that cover its cells, each as its four corners.
  [[nodiscard]] std::vector<std::vector<Point>> rectangles() const;

  Lattice lattice;
  std::vector<std::uint8_t> cells;
};

/// The exact distance, in metres, from each point to the nearest whose flag is set.
std::vector<float> distance_transform(const Lattice& lattice, std::span<const std::uint8_t> flags);

}  // namespace genz
