#include "genz/percept/floor_plan.hpp"

#include <numbers>
#include <utility>

#include "genz/core/error.hpp"

namespace genz {

// The nearest point of a solid cell to a point of the lattice is another such point, so distances
// between those are exact.
FloorPlan::FloorPlan(Bitmap solid_cells)
    : solid(std::move(solid_cells)), leaps_(solid.cells.size()) {
  const Lattice& lattice = solid.lattice;
  const int columns = lattice.columns;
  std::vector<std::uint8_t> corners(lattice.size(), 1);
  const std::uint8_t* cells = solid.cells.data();
  for (int first = columns; first < lattice.size() - columns; first += columns) {
    for (int index = first + 1; index < first + columns - 1; ++index)
      corners[index] =
          cells[index] | cells[index - 1] | cells[index - columns] | cells[index - columns - 1];
  }
  clearances = distance_transform(lattice, corners);
  // The outermost cells stop every ray, so none has to be clipped.
  for (int first = columns; first < lattice.size() - 2 * columns; first += columns) {
    for (int index = first + 1; index < first + columns - 2; ++index) {
      const float least = std::min({clearances[index], clearances[index + 1],
                                    clearances[index + columns], clearances[index + columns + 1]});
      leaps_[index] = cells[index] != 0
                          ? 0
                          : static_cast<std::uint8_t>(std::min(1 + least / lattice.pitch, 255.0F));
    }
  }
}

bool FloorPlan::touches(const Circle& disc) const {
  const Lattice& lattice = solid.lattice;
  const Point centre = disc.centre();
  if (clearance(centre) > disc.radius + lattice.pitch / 2) return false;
  const Point edge{disc.radius, disc.radius};
  bool is_touching = !lattice.covers(centre - edge) || !lattice.covers(centre + edge);
  lattice.for_each_near(centre, disc.radius, [&](int index, Point corner) {
    if (solid.cells[index] == 0) return;
    const Point nearest{std::clamp(centre.x, corner.x, corner.x + lattice.pitch),
                        std::clamp(centre.y, corner.y, corner.y + lattice.pitch)};
    is_touching = is_touching || distance(centre, nearest) < disc.radius;
  });
  return is_touching;
}

bool Area::contains(Point point) const {
  if (mask) return mask->at(point);
  if (polygon.empty()) return distance(point, disc.centre()) <= disc.radius;
  bool is_inside = false;
  for (Point from = polygon.back(); const Point to : polygon) {
    // An edge is taken upward, so that two polygons which share it leave no gap and no overlap.
    const auto [low, high] =
        std::minmax(from, to, [](Point one, Point other) { return one.y < other.y; });
    is_inside ^= low.y <= point.y && point.y < high.y && (high - low).cross(point - low) > 0;
    from = to;
  }
  return is_inside;
}

std::array<Point, 2> Area::bounds() const {
  if (mask) return {mask->lattice.origin, mask->lattice.origin + mask->lattice.extent()};
  const Point corner{disc.radius, disc.radius};
  if (polygon.empty()) return {disc.centre() - corner, disc.centre() + corner};
  const auto [left, right] = std::ranges::minmax(polygon, {}, &Point::x);
  const auto [bottom, top] = std::ranges::minmax(polygon, {}, &Point::y);
  return {Point{left.x, bottom.y}, Point{right.x, top.y}};
}

std::vector<std::vector<Point>> Area::outlines() const {
  if (mask) return mask->rectangles();
  if (!polygon.empty()) return {polygon};
  constexpr int corners = 32;
  std::vector<Point> ring;
  for (int index = 0; index < corners; ++index)
    ring.push_back(disc.centre() +
                   disc.radius * Point::at_angle(2 * std::numbers::pi_v<float> *
                                                 static_cast<float>(index) / corners));
  return {ring};
}

RegionMap::RegionMap(std::vector<FloorRegion> all, const Lattice& lattice, Alphabet& alphabet)
    : regions(std::move(all)), covers_{{{}, std::vector<int>(regions.size())}} {
  std::vector<int> covers(lattice.size());
  for (std::size_t region = 0; region < regions.size(); ++region) {
    const auto& [names, area] = regions[region];
    const auto [low, high] = bounds_.emplace_back(area.bounds());
    bool has_point = false;
    lattice.for_each_in(low, high, [&](int index, Point point) {
      if (!area.contains(point)) return;
      has_point = true;
      if (covers_[covers[index]].children[region] == 0) {
        Cover child{covers_[covers[index]].names, std::vector<int>(regions.size())};
        child.names.insert(child.names.end(), names.begin(), names.end());
        covers_[covers[index]].children[region] = static_cast<int>(covers_.size());
        covers_.push_back(std::move(child));
      }
      covers[index] = covers_[covers[index]].children[region];
    });
    if (!has_point && !area.mask)
      throw InputError("the region '{}' is off the map, or thinner than {:.2g} m", names[0],
                       lattice.pitch);
  }
  covers_[0].label = alphabet.add({});
  labels.reserve(covers.size());
  for (const int index : covers) {
    Cover& cover = covers_[index];
    if (!cover.label) cover.label = alphabet.add(cover.names);
    labels.push_back(*cover.label);
  }
}

Label RegionMap::label_at(Point point) const {
  const Cover* cover = covers_.data();
  Label label = *cover->label;
  for (std::size_t region = 0; region < regions.size(); ++region) {
    const auto [low, high] = bounds_[region];
    if (point.x < low.x || point.x > high.x || point.y < low.y || point.y > high.y ||
        !regions[region].area.contains(point))
      continue;
    const int child =
        cover->children[region] != 0 ? cover->children[region] : covers_[0].children[region];
    if (child != 0) cover = &covers_[child];
    label = cover->label.value_or(label);
  }
  return label;
}

}  // namespace genz
