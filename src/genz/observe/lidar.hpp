#pragma once

#include <array>

namespace genz {

inline constexpr int lidar_bins = 16;

/// A lidar reads exp(offset − falloff · distance) for a target at that distance.
struct LidarResponse {
  float offset;
  float falloff;
};

/// Queues the detections of many environments, so that they are drawn with full SIMD vectors.
class Lidar {
 public:
  /// Queues a detection at (x, y) in the body frame, to be drawn into the 16 `bins`.
  void add(float x, float y, LidarResponse response, float* bins) {
    if (count_ == capacity) flush();
    x_[count_] = x;
    y_[count_] = y;
    offset_[count_] = response.offset;
    falloff_[count_] = response.falloff;
    bins_[count_++] = bins;
  }

  /// Raises each detection's bin to its intensity, and the two neighbouring bins to a share of it.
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

}  // namespace genz
