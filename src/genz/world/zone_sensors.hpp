#pragma once

#include <array>
#include <span>

#include "genz/core/columns.hpp"

namespace genz {

inline constexpr int lidar_bins = 16;

/// A lidar reads exp(offset − falloff · distance) for a thing at that distance.
struct LidarResponse {
  float offset;
  float falloff;
};

/// Collects things for the lidars of a whole batch, so that the arithmetic fills its vectors.
class Lidar {
 public:
  /// Queues a thing at (x, y) in the body frame, to be drawn into the 16 `bins`.
  void add(float x, float y, LidarResponse response, float* bins) {
    if (count_ == capacity) flush();
    x_[count_] = x;
    y_[count_] = y;
    offset_[count_] = response.offset;
    falloff_[count_] = response.falloff;
    bins_[count_++] = bins;
  }

  /// Raises each thing's own bin to its reading, and the two beside it by how close they are.
  void flush();

 private:
  static constexpr int capacity = 256;

  alignas(64) std::array<float, capacity> x_{};
  alignas(64) std::array<float, capacity> y_{};
  alignas(64) std::array<float, capacity> offset_{};
  alignas(64) std::array<float, capacity> falloff_{};
  std::array<float*, capacity> bins_{};
  int count_ = 0;
};

/// Writes the cosine and the sine of each heading.
void find_directions(const float* headings, std::size_t count, float* cosines, float* sines);

/// A disc as the contact test needs it.
struct DiscMark {
  float radius;
  float cluster;
  float bit;  ///< a power of two that is its own within its cluster
};

/// For each of `count` points, writes the cluster that it is in and the sum of the bits of the
/// discs that cover it; 0 and 0 on open ground. `centres` has an x and a y column for each disc.
void find_contacts(std::span<const DiscMark> discs, ColumnView centres, ColumnView points,
                   std::size_t count, ColumnView contacts);

}  // namespace genz
