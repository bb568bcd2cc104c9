#pragma once

#include <utility>
#include <vector>

#include "genz/core/random.hpp"

namespace genz {

/// The walls of a random maze, each as the two rooms that it parts. Rooms are numbered row by row,
/// and every one can be reached. A `loop_share` of the other walls are left out.
std::vector<std::pair<int, int>> maze_walls(int rows, int columns, float loop_share,
                                            Random& random);

}  // namespace genz
