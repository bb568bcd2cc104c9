#include "genz/percept/lattice.hpp"

#include <map>

namespace genz {

// A run of cells in a row grows upward for as long as the next row has the very same run.
std::vector<std::vector<Point>> Bitmap::rectangles() const {
  std::vector<std::vector<Point>> result;
  std::map<std::pair<int, int>, std::size_t> below;
  for (int row = 0; row + 1 < lattice.rows; ++row) {
    std::map<std::pair<int, int>, std::size_t> runs;
    const int start = row * lattice.columns;
    for (int first = 0, end = 0; first + 1 < lattice.columns; first = end + 1) {
      for (end = first; end + 1 < lattice.columns && cells[start + end] != 0;) ++end;
      if (end == first) continue;
      const auto grown = below.find({first, end});
      const std::size_t index = runs[{first, end}] =
          grown != below.end() ? grown->second : result.size();
      if (grown == below.end())
        result.push_back({lattice.point(start + first), lattice.point(start + end), {}, {}});
      result[index][2] = lattice.point(start + lattice.columns + end);
      result[index][3] = lattice.point(start + lattice.columns + first);
    }
    below = std::move(runs);
  }
  return result;
}

// Felzenszwalb and Huttenlocher's: distances within each column, and then the lower envelope of a
// parabola for each point of a row.
std::vector<float> distance_transform(const Lattice& lattice, std::span<const std::uint8_t> flags) {
  const int columns = lattice.columns;
  const auto far = static_cast<float>(columns + lattice.rows);
  std::vector<float> distances(lattice.size());
  for (int index = 0; index < lattice.size(); ++index)
    distances[index] = flags[index] != 0 ? 0
                       : index < columns ? far
                                         : distances[index - columns] + 1;
  for (int index = lattice.size() - columns - 1; index >= 0; --index)
    distances[index] = std::min(distances[index], distances[index + columns] + 1);

  struct Parabola {
    double column;
    double height;  ///< at column 0
    double start;   ///< from where it is the lowest
  };
  std::vector<Parabola> envelope;
  for (float* row = distances.data(); row != distances.data() + distances.size(); row += columns) {
    envelope.clear();
    for (int column = 0; column < columns; ++column) {
      Parabola next{1.0 * column, 1.0 * row[column] * row[column] + 1.0 * column * column, -1};
      for (; !envelope.empty(); envelope.pop_back(), next.start = -1) {
        const Parabola& last = envelope.back();
        next.start = (next.height - last.height) / (2 * (next.column - last.column));
        if (next.start > last.start) break;
      }
      envelope.push_back(next);
    }
    auto lowest = envelope.begin();
    for (int column = 0; column < columns; ++column) {
      while (lowest + 1 != envelope.end() && lowest[1].start <= column) ++lowest;
      row[column] =
          lattice.pitch *
          std::sqrt(static_cast<float>(lowest->height + column * (column - 2 * lowest->column)));
    }
  }
  return distances;
}

}  // namespace genz
