#include <algorithm>
#include <cmath>
#include <format>

#include "genz/core/text.hpp"
#include "genz/report/pictures.hpp"
#include "genz/report/segments.hpp"

namespace genz {
namespace {

constexpr int arena_columns = 56;
constexpr float most_tiles_across = 60;
constexpr int most_legend_lines = 8;

struct Glyph {
  std::string text = " ";
  std::optional<Colour> colour;
};

using Canvas = std::vector<std::vector<Glyph>>;

std::string painted(const Glyph& glyph, bool coloured) {
  if (!coloured || !glyph.colour) return glyph.text;
  const auto [red, green, blue] = *glyph.colour;
  return std::format("\x1b[38;2;{};{};{}m{}\x1b[0m", red, green, blue, glyph.text);
}

/// Draws the map, and gives the glyph at which the agent is in each state. A cell is two glyphs,
/// so that the path can pass beside a region's symbol.
std::function<Glyph&(const BodyState&)> draw_tiles(const Drawing& drawing, const Alphabet& alphabet,
                                                   Canvas& canvas, std::string& key) {
  for (const std::string& row : drawing.tiles) {
    canvas.emplace_back();
    for (const char symbol : row) {
      const auto region = drawing.legend.find(symbol);
      const auto colour = region == drawing.legend.end()
                              ? std::nullopt
                              : std::optional(colour_of(alphabet, region->second));
      canvas.back().push_back({symbol == '#' ? "█" : " "});
      canvas.back().push_back({symbol == '#' ? "█" : std::string{symbol}, colour});
    }
  }
  key = key_of(drawing, alphabet);
  return [&](const BodyState& state) -> Glyph& {
    const long row = static_cast<long>(drawing.height / 2 - state[body::y]);
    const long column = static_cast<long>(drawing.width / 2 + state[body::x]);
    return canvas[row][2 * column + (drawing.legend.contains(drawing.tiles[row][column]) ? 0 : 1)];
  };
}

/// Each name's first letter that no earlier name has taken. Any but an initial goes in the key.
std::map<std::string, char> symbols_for(const Alphabet& alphabet, std::string& key) {
  std::map<std::string, char> symbols;
  std::string taken = "SE";
  for (const std::string& name : alphabet.propositions()) {
    const auto free = std::ranges::find_if(
        name, [&](char letter) { return letter > ' ' && !contains(taken, letter); });
    taken += symbols[name] = free != name.end() ? *free : '*';
    if (free != name.begin() && free != name.end())
      key += std::format("{}{} {}", key.empty() ? "" : ", ", *free, name);
  }
  return symbols;
}

/// A character is about twice as tall as it is wide.
std::function<Glyph&(const BodyState&)> draw_discs(const Drawing& drawing, const Alphabet& alphabet,
                                                   Canvas& canvas, std::string& key) {
  const float half_width = drawing.width / 2;
  const float half_height = drawing.height / 2;
  const Point centre = drawing.centre;
  const float pitch = 2 * std::max(half_width, half_height) / arena_columns;
  const long columns = std::max(1L, std::lround(2 * half_width / pitch));
  const long rows = std::max(1L, std::lround(half_height / pitch));
  canvas.assign(rows, std::vector<Glyph>(columns));
  auto at = [=, &canvas](const BodyState& state) -> Glyph& {
    const auto row = static_cast<long>((half_height + centre.y - state[body::y]) / (2 * pitch));
    const auto column = static_cast<long>((half_width - centre.x + state[body::x]) / pitch);
    return canvas[std::clamp(row, 0L, rows - 1)][std::clamp(column, 0L, columns - 1)];
  };
  const std::map<std::string, char> symbols = symbols_for(alphabet, key);
  for (const Drawing::Disc& disc : drawing.discs) {
    const Glyph glyph{{symbols.at(disc.name)}, colour_of(alphabet, disc.name)};
    at({disc.x, disc.y}) = glyph;
    for (long row = 0; row < rows; ++row) {
      for (long column = 0; column < columns; ++column) {
        const float x = (static_cast<float>(column) + 0.5F) * pitch - half_width;
        const float y = half_height - (static_cast<float>(row) + 0.5F) * 2 * pitch;
        if (std::hypot(x - disc.x, y - disc.y) <= disc.radius) canvas[row][column] = glyph;
      }
    }
  }
  if (!drawing.scenery) return at;

  // A wall is thinner than a character, so one is drawn wherever there is any.
  const Lattice spots{centre - Point{half_width, half_height}, pitch / 3,
                      static_cast<int>(3 * columns + 1), static_cast<int>(6 * rows + 1)};
  const auto fill = [&](const std::vector<Point>& polygon, const Glyph& glyph) {
    const Area area{.polygon = polygon};
    spots.for_each_in(area.bounds()[0], area.bounds()[1], [&](int /*index*/, Point point) {
      if (area.contains(point)) at({point.x, point.y}) = glyph;
    });
  };
  for (const auto& [name, polygons] : *drawing.scenery) {
    for (const std::vector<Point>& polygon : polygons)
      fill(polygon,
           name.empty() ? Glyph{"█"} : Glyph{{symbols.at(name)}, colour_of(alphabet, name)});
  }
  for (const std::vector<Point>& polygon : drawing.unmapped) fill(polygon, {"▒"});
  return at;
}

}  // namespace

std::string episode_sketch(const Episode& episode, const Mission& mission, const World& world,
                           bool coloured) {
  const Alphabet& alphabet = world.alphabet;
  const Drawing& drawing = episode.drawing;
  if (drawing.is_tiled() && std::max(drawing.width, drawing.height) > most_tiles_across) return "";

  Canvas canvas;
  std::string key;
  const auto at = (drawing.is_tiled() ? draw_tiles : draw_discs)(drawing, alphabet, canvas, key);
  std::vector<std::string> notes{"S start, E end"};
  for (const Segment& segment : segments_of(episode, mission, alphabet)) {
    const Glyph dot{"•", colour_of(alphabet, segment.goal)};
    for (int position = segment.first + 1; position <= segment.last; ++position)
      at(episode.states[position]) = dot;
    const std::string note = painted(dot, coloured) + " " + segment.caption;
    if (!contains(notes, note) && notes.size() <= most_legend_lines) notes.push_back(note);
  }
  at(episode.states.back()) = {"E"};
  at(episode.states.front()) = {"S"};
  if (!key.empty()) notes.push_back(key);

  std::string rule;
  for (std::size_t column = 0; column <= canvas[0].size(); ++column) rule += "─";
  std::string text = "┌" + rule + "┐\n";
  for (const std::vector<Glyph>& row : canvas) {
    text += "│";
    for (const Glyph& glyph : row) text += painted(glyph, coloured);
    text += " │\n";
  }
  return text + "└" + rule + "┘\n" + join(notes, "\n") + "\n";
}

}  // namespace genz
