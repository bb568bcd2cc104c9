#pragma once

#include <cstdint>
#include <vector>

#include "genz/env/world.hpp"

namespace genz {

struct Image {
  std::size_t height;
  std::size_t width;
  std::vector<std::uint8_t> pixels;  ///< red, green and blue, row by row
};

/// One moment of an environment, for a video.
Image draw_frame(const Drawing& drawing, const BodyState& state, const Alphabet& alphabet);

}  // namespace genz
