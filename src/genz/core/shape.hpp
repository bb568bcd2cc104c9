#pragma once

namespace genz {

/// The shape of one observation, with the channels innermost. A flat one is 1 × 1 × channels.
struct Shape {
  int height = 1;
  int width = 1;
  int channels = 0;

  [[nodiscard]] int size() const { return height * width * channels; }
  bool operator==(const Shape&) const = default;
};

}  // namespace genz
