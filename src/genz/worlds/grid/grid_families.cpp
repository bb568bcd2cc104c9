#include "genz/worlds/grid/grid_families.hpp"

#include <format>

#include "genz/core/text.hpp"
#include "genz/worlds/maze.hpp"

namespace genz {
namespace {

using Map = std::vector<std::string>;

/// Hazards take up to this share of the cells. `more` is any further keys.
std::string grid_file(const Map& map, float hazard_share, Random& random,
                      const std::string& more = "") {
  const auto cells = static_cast<float>(map.size() * map[0].size());
  const int hazards = 1 + static_cast<int>(cells * random.uniform(0, hazard_share));
  return std::format(
      "kind = \"grid\"\nmap = \"\"\"\n{}\n\"\"\"\n{}"
      "regions = [{{ name = \"goal\" }}, {{ name = \"home\" }}, {{ name = \"lava\", count = {} "
      "}}]\n",
      join(map, "\n"), more, hazards);
}

Map open_floor(Random& random, float least_side, float most_side) {
  const auto rows = static_cast<std::size_t>(random.log_uniform(least_side, most_side));
  const auto columns = static_cast<std::size_t>(random.log_uniform(least_side, most_side));
  return {rows, std::string(columns, '.')};
}

std::string random_walls(const Map& map, Random& random) {
  const auto cells = static_cast<float>(map.size() * map[0].size());
  return std::format("walls = {}\n", static_cast<int>(cells * random.uniform(0.05F, 0.25F)));
}

std::string plain(Random& random) {
  const Map map = open_floor(random, 4, 24);
  return grid_file(map, 0.25F, random, random.chance(0.3F) ? "wrap = true\n" : "");
}

std::string rubble(Random& random) {
  const Map map = open_floor(random, 6, 24);
  return grid_file(map, 0.1F, random, random_walls(map, random));
}

std::string fog(Random& random) {
  const Map map = open_floor(random, 9, 32);
  const int view = 3 + 2 * random.below(4);
  const std::size_t horizon = 4 * map.size() * map[0].size();  // enough to search it all
  return grid_file(
      map, 0.1F, random,
      random_walls(map, random) + std::format("view = {}\nhorizon = {}\n", view, horizon));
}

std::string one_way(Random& random) {
  Map map = open_floor(random, 5, 20);
  const float share = random.uniform(0.05F, 0.3F);
  for (std::string& row : map) {
    for (char& cell : row) cell = random.chance(share) ? "^v<>"[random.below(4)] : cell;
  }
  return grid_file(map, 0.1F, random);
}

/// Rooms of one cell stand at the even rows and columns.
std::string maze(Random& random) {
  const int rows = 3 + random.below(8);
  const int columns = 3 + random.below(8);
  Map map(2 * rows - 1, std::string(2 * columns - 1, '.'));
  for (int row = 1; row < 2 * rows - 1; row += 2) {
    for (int column = 1; column < 2 * columns - 1; column += 2) map[row][column] = '#';
  }
  for (const auto& [first, second] : maze_walls(rows, columns, 0.2F, random))
    map[first / columns + second / columns][first % columns + second % columns] = '#';
  return grid_file(map, 0.01F, random, std::format("horizon = {}\n", 8 * rows * columns));
}

}  // namespace

std::vector<Family> grid_families() {
  return {{"plain", plain},
          {"rubble", rubble},
          {"fog", fog},
          {"one-way", one_way},
          {"grid-maze", maze, true}};
}

}  // namespace genz
