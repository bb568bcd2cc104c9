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

/// Coordinates are in the world's units, from the top left corner. A shape covers the pixels whose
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

  void polygon(const Area& area, Colour colour, bool translucent) {
    const auto [low, high] = area.bounds();
    for (std::size_t row = pixel_at(low.y, image_.height); row < pixel_at(high.y, image_.height);
         ++row) {
      for (std::size_t column = pixel_at(low.x, image_.width);
           column < pixel_at(high.x, image_.width); ++column) {
        if (area.contains(1 / scale_ *
                          Point{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F}))
          paint({&image_.pixels[3 * (row * image_.width + column)], 3}, colour, translucent);
      }
    }
  }

  Image finish() { return std::move(image_); }

 private:
  /// The first pixel whose centre is past a coordinate.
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

void paint_tiles(const Drawing& drawing, const Alphabet& alphabet, Painter& painter) {
  std::map<char, Colour> colours{{'#', wall_colour}};
  for (const auto [symbol, label] : drawing.legend)
    colours[symbol] = blend(floor_colour, colour_of(alphabet, label));
  for (float y = 0; const std::string& row : drawing.tiles) {
    for (float x = 0; const char symbol : row) {
      if (symbol != '.')
        painter.rectangle(x, y, x + 1, y + 1,
                          colours.try_emplace(symbol, one_way_colour).first->second);
      ++x;
    }
    ++y;
  }
}

}  // namespace

Image draw_frame(const Drawing& drawing, const BodyState& state, const Alphabet& alphabet) {
  Painter painter(drawing.width, drawing.height);
  paint_tiles(drawing, alphabet, painter);
  for (const Drawing::Disc& disc : drawing.discs) {
    painter.disc(drawing.width / 2 + disc.x, drawing.height / 2 - disc.y, disc.radius,
                 colour_of(alphabet, disc.name), true);
  }
  const auto from_corner = [&](Point point) {
    return Point{drawing.width / 2 + point.x - drawing.centre.x,
                 drawing.height / 2 - point.y + drawing.centre.y};
  };
  const auto fill = [&](std::vector<Point> polygon, Colour colour, bool translucent) {
    std::ranges::transform(polygon, polygon.begin(), from_corner);
    painter.polygon({.polygon = std::move(polygon)}, colour, translucent);
  };
  for (std::size_t index = 0; drawing.scenery && index < drawing.scenery->size(); ++index) {
    const auto& [name, polygons] = (*drawing.scenery)[index];
    for (const std::vector<Point>& polygon : polygons)
      fill(polygon, name.empty() ? wall_colour : colour_of(alphabet, name), !name.empty());
  }
  for (const std::vector<Point>& polygon : drawing.unmapped) fill(polygon, wall_colour, true);
  const auto [x, y] = from_corner({state[body::x], state[body::y]});
  const float heading = state[body::heading];
  painter.disc(x, y, drawing.is_tiled() ? 0.3F : std::max(0.1F, drawing.robot_radius),
               agent_colour);
  painter.disc(x + 0.12F * std::cos(heading), y - 0.12F * std::sin(heading), 0.05F, agent_colour);
  return painter.finish();
}

}  // namespace genz
