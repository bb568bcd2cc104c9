#include "genz/worlds/maze.hpp"

#include <algorithm>
#include <numeric>

namespace genz {

// Kruskal's algorithm: a wall is knocked through if the rooms beside it are not yet joined.
std::vector<std::pair<int, int>> maze_walls(int rows, int columns, float loop_share,
                                            Random& random) {
  const int rooms = rows * columns;
  std::vector<std::pair<int, int>> undecided;
  for (int room = 0; room < rooms; ++room) {
    if ((room + 1) % columns != 0) undecided.emplace_back(room, room + 1);
    if (room + columns < rooms) undecided.emplace_back(room, room + columns);
  }
  std::vector<int> components(rooms);
  std::iota(components.begin(), components.end(), 0);
  std::vector<std::pair<int, int>> walls;
  for (std::size_t index = 0; index < undecided.size(); ++index) {
    const auto [first, second] = random.draw(undecided, index);
    const int kept = components[first];
    const int merged = components[second];
    std::ranges::replace(components, merged, kept);
    if (kept == merged && !random.chance(loop_share)) walls.emplace_back(first, second);
  }
  return walls;
}

}  // namespace genz
