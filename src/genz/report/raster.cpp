#include "genz/report/raster.hpp"

#include <algorithm>
#include <cmath>

#include "genz/report/story.hpp"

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

/// Asks for the colour at each pixel's centre, in the world's units from the top left corner.
Image paint(float width, float height, const auto& colour_at) {
  const float scale = longer_side / std::max(width, height);
  Image image{static_cast<std::size_t>(std::max(1.0F, height * scale)),
              static_cast<std::size_t>(std::max(1.0F, width * scale))};
  for (std::size_t row = 0; row < image.height; ++row) {
    for (std::size_t column = 0; column < image.width; ++column) {
      const auto [red, green, blue] = colour_at((static_cast<float>(column) + 0.5F) / scale,
                                                (static_cast<float>(row) + 0.5F) / scale);
      for (const int level : {red, green, blue})
        image.pixels.push_back(static_cast<std::uint8_t>(level));
    }
  }
  return image;
}

Image frame_of(const GridScene& scene, const State& state, const Alphabet& alphabet) {
  std::map<char, Colour> colours{{'.', floor_colour}, {'#', wall_colour}};
  for (const auto [symbol, label] : scene.legend)
    colours[symbol] = blend(floor_colour, colour_of(alphabet, label));
  return paint(static_cast<float>(scene.rows[0].size()), static_cast<float>(scene.rows.size()),
               [&](float x, float y) {
                 if (std::hypot(x - state[1] - 0.5F, y - state[0] - 0.5F) < 0.3F)
                   return agent_colour;
                 const auto known =
                     colours.find(scene.rows[static_cast<int>(y)][static_cast<int>(x)]);
                 return known != colours.end() ? known->second : one_way_colour;
               });
}

Image frame_of(const ZoneScene& scene, const State& state, const Alphabet& alphabet) {
  return paint(2 * scene.half_width, 2 * scene.half_height, [&](float across, float down) {
    const auto within = [&](float x, float y, float radius) {
      const float east = across - scene.half_width - x;
      const float north = scene.half_height - down - y;
      return east * east + north * north <= radius * radius;
    };
    const bool nose =
        within(state[0] + 0.12F * std::cos(state[2]), state[1] + 0.12F * std::sin(state[2]), 0.05F);
    if (nose || within(state[0], state[1], 0.1F)) return agent_colour;
    Colour colour = floor_colour;
    for (const ZoneScene::Zone& zone : scene.zones) {
      if (within(zone.x, zone.y, zone.radius))
        colour = blend(colour, colour_of(alphabet, zone.name));
    }
    return colour;
  });
}

}  // namespace

Image draw_frame(const Scene& scene, const State& state, const Alphabet& alphabet) {
  return std::visit([&](const auto& own) { return frame_of(own, state, alphabet); }, scene);
}

}  // namespace genz
