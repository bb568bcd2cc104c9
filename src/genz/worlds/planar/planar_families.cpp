#include "genz/worlds/planar/planar_families.hpp"

#include <algorithm>
#include <complex>
#include <format>

#include "genz/core/text.hpp"
#include "genz/worlds/maze.hpp"

namespace genz {
namespace {

using Spot = std::complex<float>;

constexpr float pi = std::numbers::pi_v<float>;

// The range of the families.
constexpr float narrowest = 2;
constexpr float widest = 50;
constexpr float most_noise = 0.08F;
constexpr int longest_delay = 12;

/// Between the discs of a wall. Overlapping ones would soon pass the limit on a group's size.
constexpr float crack = 0.01F;

/// A zones file in the making.
class Arena {
 public:
  Arena(Random& random, float least_side, float most_side)
      : width(random.log_uniform(least_side, most_side)),
        height(std::max(least_side, width * random.uniform(0.6F, 1))),
        random_(random) {}

  /// Regions that are placed anew in each episode. `more` is any further keys.
  void scatter(std::string_view name, int count, float radius, const std::string& more = "") {
    regions_ += std::format("  {{ name = \"{}\", count = {}, radius = {:.3f}{} }},\n", name, count,
                            radius, more);
  }

  [[nodiscard]] bool has_inside(Spot spot) const {
    return std::abs(spot.real()) < width / 2 - 0.02F && std::abs(spot.imag()) < height / 2 - 0.02F;
  }

  /// Leaves out any whose centre is not inside.
  void fix(std::string_view name, const std::vector<Spot>& centres, float radius) {
    std::vector<std::string> points;
    for (const Spot centre : centres) {
      if (has_inside(centre))
        points.push_back(std::format("[{:.3f}, {:.3f}]", centre.real(), centre.imag()));
    }
    if (points.empty()) return;
    regions_ += std::format("  {{ name = \"{}\", radius = {:.3f}, at = [{}] }},\n", name, radius,
                            join(points, ", "));
  }

  [[nodiscard]] float goal_radius() {
    return random_.log_uniform(0.05F, std::min(3.0F, height / 8));
  }

  void scatter_goals() {
    for (const char* name : {"goal", "home"}) scatter(name, 1, goal_radius());
  }

  /// Hazards of one size, which with their keep-outs cover about this share of the floor.
  void scatter_hazards(float cover, float radius, float gap) {
    const float keep_out = radius + gap / 2;
    const auto count = static_cast<int>(cover * width * height / (pi * keep_out * keep_out));
    scatter("lava", std::clamp(count, 1, 120), radius,
            std::format(", keep_out = {:.3f}", keep_out));
  }

  /// For a wall's discs: large enough that one across the arena takes at most `discs`.
  [[nodiscard]] float wall_radius(float discs) {
    return std::max(height / discs / 2, random_.log_uniform(0.05F, height / 10));
  }

  [[nodiscard]] float opening() { return random_.log_uniform(0.3F, 1.5F); }

  [[nodiscard]] std::string text(const std::string& more = "") const {
    return std::format("kind = \"zones\"\nsize = [{:.2f}, {:.2f}]\n{}regions = [\n{}]\n", width,
                       height, more, regions_);
  }

  const float width;
  const float height;

 private:
  Random& random_;
  std::string regions_;
};

/// Discs side by side, from one point for as far as they fit towards another.
std::vector<Spot> row(Spot from, Spot to, float radius) {
  const float length = std::abs(to - from);
  const float spacing = 2 * radius + crack;
  std::vector<Spot> centres;
  for (int disc = 0; static_cast<float>(disc) * spacing <= length; ++disc)
    centres.push_back(from + (to - from) / length * spacing * static_cast<float>(disc));
  return centres;
}

std::string sparse(Random& random) {
  Arena arena(random, narrowest, widest);
  arena.scatter_goals();
  for (int sizes = 0; sizes < 2; ++sizes) arena.scatter_hazards(0.04F, arena.goal_radius(), 0.3F);
  return arena.text();
}

std::string packed(Random& random) {
  Arena arena(random, 4, 24);
  arena.scatter_goals();
  const float radius = arena.height * random.uniform(0.02F, 0.06F);
  const float gap = random.uniform(0.02F, 0.3F);
  arena.scatter_hazards(random.uniform(0.2F, 0.35F), radius, gap);
  return arena.text("margin = 0\n");
}

/// Short walls at any angle, with open floor round them.
std::string rows(Random& random) {
  Arena arena(random, 4, 30);
  const int count = 1 + random.below(3);
  const float strip = arena.width / static_cast<float>(count + 1);
  for (int wall = 1; wall <= count; ++wall) {
    const Spot middle(strip * static_cast<float>(wall) - arena.width / 2,
                      arena.height * random.uniform(-0.1F, 0.1F));
    const float length = arena.height * random.uniform(0.15F, 0.3F);
    const Spot half = std::polar(length, pi / 2 + random.uniform(-0.3F, 0.3F));
    const float radius = arena.wall_radius(40);
    arena.fix("lava", row(middle - half, middle + half, radius), radius);
  }
  arena.scatter_goals();
  return arena.text();
}

/// A wall from side to side, with one door in it, between the goals.
std::string door(Random& random) {
  Arena arena(random, 4, 30);
  const float radius = arena.wall_radius(60);
  const float middle = arena.height * random.uniform(-0.3F, 0.3F);
  const float jamb = arena.opening() / 2 + radius;
  for (const float side : {-1.0F, 1.0F}) {
    const float y = arena.height * random.uniform(-0.3F, 0.3F);
    arena.fix("lava", row({0, middle + side * jamb}, {0, side * arena.height}, radius), radius);
    arena.fix(side < 0 ? "goal" : "home", {{side * 0.32F * arena.width, y}}, arena.goal_radius());
  }
  return arena.text();
}

/// The goal is inside a circular wall, which lacks an arc of this angle, or of one opening if more.
std::string enclosure(Random& random, float open_angle) {
  Arena arena(random, 5, 30);
  const float reach = arena.height * random.uniform(0.18F, 0.3F);
  const float radius = std::max(0.05F, reach * random.uniform(0.06F, 0.2F));
  const float step = 2 * std::asin((radius + crack / 2) / reach);
  const float gap =
      std::max(open_angle, 2 * std::asin(std::min(1.0F, (arena.opening() / 2 + radius) / reach)));
  const float facing = random.angle();
  std::vector<Spot> centres;
  for (int disc = 0; static_cast<float>(disc) * step <= 2 * pi - gap; ++disc)
    centres.push_back(std::polar(reach, facing + static_cast<float>(disc) * step));
  arena.fix("lava", centres, radius);
  arena.fix("goal", {0}, std::max(0.05F, reach * random.uniform(0.1F, 0.4F)));
  arena.scatter("home", 1, arena.goal_radius());
  return arena.text();
}

std::string cup(Random& random) {
  return enclosure(random, random.uniform(0.6F * pi, pi));
}

std::string ring(Random& random) {
  return enclosure(random, 0);
}

std::string maze(Random& random) {
  Arena arena(random, 6, 24);
  const int side = 3 + random.below(2);
  const Spot room(arena.width / static_cast<float>(side), arena.height / static_cast<float>(side));
  const auto corner = [&](int index) {
    const auto [up, across] = std::div(index, side);
    return Spot(room.real() * static_cast<float>(across) - arena.width / 2,
                room.imag() * static_cast<float>(up) - arena.height / 2);
  };
  const float radius = room.imag() * random.uniform(0.08F, 0.14F);
  // A post stands at each corner, and a wall's discs are sized to fill the space between two.
  std::vector<Spot> posts;
  for (int index = 0; index < side * side; ++index) posts.push_back(corner(index));
  arena.fix("lava", posts, radius);
  for (const auto& [first, second] : maze_walls(side, side, 0.1F, random)) {
    // It runs from the corner of the second room, along the side that faces the first.
    const Spot along = second == first + 1 ? Spot(0, room.imag()) : Spot(room.real(), 0);
    const Spot direction = along / std::abs(along);
    const auto inset = [&](Spot end) { return arena.has_inside(end) ? radius + crack / 2 : 0; };
    const float from = inset(corner(second));
    const float length = std::abs(along) - from - inset(corner(second) + along);
    const float spacing = length / std::round(length / (2 * radius));
    arena.fix("lava",
              row(corner(second) + direction * (from + spacing / 2),
                  corner(second) + direction * (from + length), (spacing - crack) / 2),
              (spacing - crack) / 2);
  }
  arena.fix("goal", {corner(0) + room / 2.0F}, room.imag() / 6);
  arena.fix("home", {corner(side * side - 1) + room / 2.0F}, room.imag() / 6);
  return arena.text();
}

/// The goal lies within a larger region.
std::string nested(Random& random) {
  Arena arena(random, 4, 30);
  const float outer = arena.height * random.uniform(0.1F, 0.25F);
  const float inner = std::max(0.05F, outer * random.uniform(0.1F, 0.5F));
  arena.fix("yard", {0}, outer);
  const float offset = random.uniform(0, 0.9F * (outer - inner));
  arena.fix("goal", {std::polar(offset, random.angle())}, inner);
  arena.scatter("home", 1, arena.goal_radius());
  arena.scatter_hazards(0.05F, arena.goal_radius(), 0.3F);
  return arena.text();
}

/// The goals overlap in a sliver.
std::string sliver(Random& random) {
  Arena arena(random, 4, 20);
  const float radius = arena.height * random.uniform(0.05F, 0.15F);
  const float apart = radius - random.uniform(0.005F, 0.05F);
  const Spot centre = std::polar(apart, random.angle());
  arena.fix("goal", {centre}, radius);
  arena.fix("home", {-centre}, radius);
  arena.scatter_hazards(0.05F, arena.goal_radius(), 0.3F);
  return arena.text();
}

/// Up to a walker's 1.4 m/s.
std::string motion(Random& random) {
  const float speed = random.uniform(0.003F, 0.028F);
  return std::format(", speed = {:.4f}, travel = {:.2f}", speed, random.uniform(0.2F, 0.8F));
}

std::string walkers(Random& random) {
  Arena arena(random, 7, 24);
  arena.scatter_goals();
  for (int crowd = 0; crowd < 2; ++crowd) {
    const auto count = static_cast<int>(arena.width * arena.height * random.uniform(0.02F, 0.04F));
    const float radius = random.uniform(0.2F, 0.5F);
    arena.scatter("lava", std::max(1, count), radius, motion(random));
  }
  return arena.text();
}

std::string chase(Random& random) {
  Arena arena(random, 6, 20);
  const float radius = random.uniform(0.2F, 0.6F);
  arena.scatter("goal", 1, radius, motion(random));
  arena.scatter("home", 1, arena.goal_radius());
  arena.scatter_hazards(0.06F, arena.goal_radius(), 0.3F);
  return arena.text();
}

std::string noisy(Random& random) {
  Arena arena(random, 5, 16);
  for (const char* name : {"goal", "home"}) arena.scatter(name, 1, random.uniform(0.25F, 0.5F));
  arena.scatter_hazards(0.12F, random.uniform(0.2F, 0.5F), 0.4F);
  const int delay = random.below(longest_delay + 1);
  return arena.text(
      std::format("noise = {:.3f}\ndelay = {}\n", random.uniform(0, most_noise), delay));
}

}  // namespace

std::string beyond_planar_families(const RegionSensor& sensor) {
  const auto [shorter, longer] = std::minmax(sensor.half_width, sensor.half_height);
  if (2 * shorter < narrowest || 2 * longer > widest)
    return std::format("it was trained in arenas from {} to {} m across", narrowest, widest);
  if (sensor.noise > most_noise)
    return std::format("it was trained with noise up to {}", most_noise);
  if (sensor.delay > longest_delay)
    return std::format("it was trained with delays up to {}", longest_delay);
  return "";
}

std::vector<Family> planar_families() {
  return {{"sparse", sparse},
          {"packed", packed},
          {"rows", rows},
          {"door", door},
          {"cup", cup},
          {"ring", ring, true},
          {"disc-maze", maze, true},
          {"nested", nested},
          {"sliver", sliver, true},
          {"walkers", walkers},
          {"chase", chase},
          {"noisy", noisy}};
}

}  // namespace genz
