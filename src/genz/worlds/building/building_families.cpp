#include "genz/worlds/building/building_families.hpp"

#include <format>

#include "genz/percept/geometry.hpp"

namespace genz {
namespace {

/// Splits a floor into rooms again and again, with a door or two in each new wall.
class Floor {
 public:
  Floor(Random& random, float largest_room) : random_(random), largest_room_(largest_room) {
    radius_ = random.uniform(0.1F, 0.35F);
    const Point size{random.uniform(8, 18), random.uniform(6, 14)};
    outline({}, size);
    split({}, size);
  }

  std::string file() {
    std::string text = std::format("kind = \"zones\"\npeople = {}\nboxes = {}\n",
                                   random_.below(2 + rooms_.size()), random_.below(10));
    if (random_.chance(0.3F)) text += std::format("noise = {:.3f}\n", random_.uniform(0, 0.02F));
    if (random_.chance(0.3F)) text += std::format("delay = {}\n", random_.below(4));
    text += "regions = [\n";
    for (std::size_t index = 0; const char* name : {"goal", "home", "lava"}) {
      const auto [low, high] = index < rooms_.size() ? random_.draw(rooms_, index) : rooms_[0];
      const Point at = LineSegment{low, high}.at(0.35F + 0.15F * static_cast<float>(index++));
      text += std::format("  {{ name = \"{}\", at = {}, radius = 0.4 }},\n", name, written(at));
    }
    const float speed = random_.log_uniform(0.25F, 1.6F);
    return text + std::format(
                      "]\nwalls = [\n{}]\n\n[robot]\ndrive = \"differential\"\nradius = "
                      "{:.2f}\ntop_speed = {:.2f}\ntop_turn_rate = {:.1f}\nacceleration = "
                      "{:.1f}\nlidar.field_of_view = {}\n",
                      walls_, radius_, speed, random_.uniform(1, 3),
                      speed * random_.uniform(1.2F, 3), random_.chance(0.6F) ? 360 : 270);
  }

 private:
  static std::string written(Point point) {
    return std::format("[{:.2f}, {:.2f}]", point.x, point.y);
  }

  void outline(Point low, Point high) {
    walls_ += std::format("  [{0}, {1}, {2}, {3}, {0}],\n", written(low), written({high.x, low.y}),
                          written(high), written({low.x, high.y}));
  }

  void split(Point low, Point high) {
    const Point size = high - low;
    const bool is_wide = size.x > size.y;
    const Point across = is_wide ? Point{size.x, 0} : Point{0, size.y};
    for (int attempt = 0; attempt < 10 && across.length() > largest_room_; ++attempt) {
      const Point from = low + random_.uniform(0.35F, 0.65F) * across;
      const LineSegment wall{from, from + size - across};
      const auto is_blocked = [&](Point door) {
        return distance(door, wall.nearest_to(door)) < 2 * radius_ + 0.5F;
      };
      if (std::ranges::any_of(doors_, is_blocked)) continue;
      build(wall);
      split(low, wall.to);
      return split(wall.from, high);
    }
    rooms_.emplace_back(low, high);
    // A piece of furniture stands clear of the walls, and of the diagonal on which regions lie.
    const Point corner = low + Point{0.72F * size.x, 0.22F * size.y};
    if (std::min(size.x, size.y) > 4.5F)
      outline(corner, corner + random_.uniform(0.2F, 0.5F) * Point{1, 1});
  }

  void build(const LineSegment& wall) {
    const float length = distance(wall.from, wall.to);
    const int doors = length > 5 ? 2 : 1;
    Point start = wall.from;
    for (int door = 0; door < doors; ++door) {
      const float half = (radius_ + random_.uniform(0.15F, 0.5F)) / length;
      const float middle =
          (static_cast<float>(door) + random_.uniform(0.35F, 0.65F)) / static_cast<float>(doors);
      walls_ += std::format("  [{}, {}],\n", written(start),
                            written(wall.at(std::max(middle - half, 0.0F))));
      start = wall.at(std::min(middle + half, 1.0F));
      doors_.push_back(wall.at(middle));
    }
    walls_ += std::format("  [{}, {}],\n", written(start), written(wall.to));
  }

  Random& random_;
  float largest_room_;
  float radius_;
  std::string walls_;
  std::vector<Point> doors_;
  std::vector<std::pair<Point, Point>> rooms_;
};

}  // namespace

std::vector<Family> building_families() {
  return {{"flat", [](Random& random) { return Floor(random, 5).file(); }},
          {"hall", [](Random& random) { return Floor(random, 9).file(); }}};
}

}  // namespace genz
