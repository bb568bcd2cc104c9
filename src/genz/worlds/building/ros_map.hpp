#pragma once

#include <filesystem>

#include "genz/percept/lattice.hpp"

namespace genz {

/// A map in the format of ROS's map_server: a YAML file that names a PGM, PPM or PNG image.
class RosMap {
 public:
  /// Throws InputError, which names the file, if either is missing, damaged or past a limit.
  explicit RosMap(const std::filesystem::path& yaml);

  /// Its occupied cells, and perhaps its unknown ones. Coarse cells are split, and a map that is
  /// turned is drawn anew along the axes.
  [[nodiscard]] Bitmap cells(bool with_unknown) const;

  std::vector<std::string> files;
  std::string content;  ///< a fingerprint of what they say

 private:
  enum Occupancy : char { free, occupied, unknown };

  int width_ = 0;
  int height_ = 0;
  float resolution_ = 0;
  Point origin_;
  float yaw_ = 0;
  std::string occupancies_;  ///< from the top row down
};

/// The most cells in a map, after any splitting.
inline constexpr double map_cell_limit = 64e6;

}  // namespace genz
