#include "genz/report/raster.hpp"

#include <algorithm>
#include <cmath>

#include "genz/report/segments.hpp"

namespace genz {
namespace {

constexpr float longer_side = 320;
constexpr Colour floor_colour{246, 247, 249};
constexpr Colour wall_colour{74, 80, 96};
constexpr Colour one_way_colour{213, 217, 224};
constexpr Colour agent_colour{32, 36, 44};

Colour blend(Colour under, Colour over) {
  return {(under.red + over.red) / 2, (under.green + over.green) / 2, (under.blue + over.blue) / 2};
}

/// Places are in the world's units, from the top left corner. A shape covers the pixels whose
/// centres are in it.
class Painter {
 public:
  Painter(float width, float height)
      : scale_(longer_side / std::max(width, height)),
        image_{static_cast<std::size_t>(std::max(1.0F, height * scale_)),
               static_cast<std::size_t>(std::max(1.0F, width * scale_))} {
    image_.pixels.resize(3 * image_.height * image_.width);
    rectangle(0, 0, longer_side, longer_side, floor_colour);
  }

  void rectangle(float left, float top, float right, float bottom, Colour colour) {
    const std::size_t first = pixel_at(top, image_.height);
    for (std::size_t row = first; row < pixel_at(bottom, image_.height); ++row) {
      if (row == first) {
        paint(run_of(row, left, right), colour, false);
      } else {
        std::ranges::copy(run_of(first, left, right), run_of(row, left, right).begin());
      }
    }
  }

  void disc(float x, float y, float radius, Colour colour, bool translucent = false) {
    const std::size_t end = pixel_at(y + radius, image_.height);
    for (std::size_t row = pixel_at(y - radius, image_.height); row < end; ++row) {
      const float down = (static_cast<float>(row) + 0.5F) / scale_ - y;
      const float half = std::sqrt(std::max(0.0F, radius * radius - down * down));
      paint(run_of(row, x - half, x + half), colour, translucent);
    }
  }

  Image finish() { return std::move(image_); }

 private:
  /// The first pixel whose centre is past `place`.
  [[nodiscard]] std::size_t pixel_at(float place, std::size_t count) const {
    return std::lround(std::clamp(place * scale_, 0.0F, static_cast<float>(count)));
  }

  std::span<std::uint8_t> run_of(std::size_t row, float left, float right) {
    std::uint8_t* start = &image_.pixels[3 * row * image_.width];
    return {start + 3 * pixel_at(left, image_.width), start + 3 * pixel_at(right, image_.width)};
  }

  static void paint(std::span<std::uint8_t> run, Colour colour, bool translucent) {
    for (auto level = run.begin(); level != run.end(); level += 3) {
      const Colour shown = translucent ? blend({level[0], level[1], level[2]}, colour) : colour;
      level[0] = static_cast<std::uint8_t>(shown.red);
      level[1] = static_cast<std::uint8_t>(shown.green);
      level[2] = static_cast<std::uint8_t>(shown.blue);
    }
  }

  float scale_;
  Image image_;
};

Image frame_of(const GridScene& scene, const State& state, const Alphabet& alphabet) {
  std::map<char, Colour> colours{{'#', wall_colour}};
  for (const auto [symbol, label] : scene.legend)
    colours[symbol] = blend(floor_colour, colour_of(alphabet, label));
  Painter painter(static_cast<float>(scene.rows[0].size()), static_cast<float>(scene.rows.size()));
  for (float y = 0; const std::string& row : scene.rows) {
    for (float x = 0; const char symbol : row) {
      if (symbol != '.')
        painter.rectangle(x, y, x + 1, y + 1,
                          colours.try_emplace(symbol, one_way_colour).first->second);
      ++x;
    }
    ++y;
  }
  painter.disc(state[1] + 0.5F, state[0] + 0.5F, 0.3F, agent_colour);
  return painter.finish();
}

Image frame_of(const ZoneScene& scene, const State& state, const Alphabet& alphabet) {
  Painter painter(2 * scene.half_width, 2 * scene.half_height);
  for (const ZoneScene::Zone& zone : scene.zones) {
    painter.disc(scene.half_width + zone.x, scene.half_height - zone.y, zone.radius,
                 colour_of(alphabet, zone.name), true);
  }
  const float x = scene.half_width + state[0];
  const float y = scene.half_height - state[1];
  painter.disc(x, y, 0.1F, agent_colour);
  painter.disc(x + 0.12F * std::cos(state[2]), y - 0.12F * std::sin(state[2]), 0.05F, agent_colour);
  return painter.finish();
}

}  // namespace

Image draw_frame(const Scene& scene, const State& state, const Alphabet& alphabet) {
  return std::visit([&](const auto& own) { return frame_of(own, state, alphabet); }, scene);
}

}  // namespace genz
