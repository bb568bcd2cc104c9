#include "genz/report/trace.hpp"

#include <charconv>

#include "genz/core/error.hpp"
#include "genz/core/json.hpp"

namespace genz {
namespace {

/// A line is several times the size of its episode, so few are held at once.
constexpr std::size_t lines_a_thread = 8;

/// Its numbers are floats, which print as 0.4 rather than as 0.4000000059604645.
using FloatJson = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool,
                                       std::int64_t, std::uint64_t, float>;

FloatJson layout_of(const GridScene& scene, const State& start, const Alphabet& alphabet) {
  FloatJson layout{{"grid", scene.rows},
                   {"start", {static_cast<int>(start[0]), static_cast<int>(start[1])}}};
  for (const auto [symbol, label] : scene.legend)
    layout["legend"][std::string{symbol}] = alphabet.names(label);
  return layout;
}

FloatJson layout_of(const ZoneScene& scene, const State& start, const Alphabet& /*alphabet*/) {
  FloatJson zones;
  for (const ZoneScene::Zone& zone : scene.zones) {
    zones.push_back({{"name", zone.name}, {"x", zone.x}, {"y", zone.y}, {"radius", zone.radius}});
    if (zone.rate != 0)
      zones.back()["motion"] = {
          {"travel", zone.travel}, {"phase", zone.phase}, {"rate", zone.rate}};
  }
  return {{"zones", zones},
          {"start", {start[0], start[1], start[2]}},
          {"size", {2 * scene.half_width, 2 * scene.half_height}}};
}

/// Appends rows of `width` numbers; a row of one is written bare. These are nearly all of a trace,
/// and building a JSON value for each would take longer than the episode did.
void append_rows(std::string& text, std::span<const float> values, std::size_t width) {
  std::array<char, 24> digits{};
  text += '[';
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (index > 0) text += ',';
    if (width > 1 && index % width == 0) text += '[';
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), values[index]).ptr);
    if (width > 1 && (index + 1) % width == 0) text += ']';
  }
  text += ']';
}

std::string line_of(const Episode& episode, const Traced& traced) {
  const auto& [world, mission, task] = traced;
  FloatJson head{{"episode", episode.number}, {"formula", mission.formula()}};
  if (!task.empty()) head["name"] = task;
  head["outcome"] = name_of(episode.outcome);
  head["visits"] = mission.has_visits() ? FloatJson(episode.visits) : FloatJson();
  for (const int goal : episode.order) head["goal_order"].push_back(mission.goals()[goal]);
  head["escaped"] = episode.escaped;

  std::string text = json_text(head);
  text.back() = ',';
  if (world.has_places())
    text += R"("layout":)" + layout_json(episode.scene, episode.states[0], world.alphabet) + ',';
  text += R"("actions":)";
  append_rows(text, episode.actions, world.actions.size);
  if (std::holds_alternative<ZoneScene>(episode.scene)) {
    text += R"(,"states":)";
    constexpr std::size_t width = std::tuple_size_v<State>;
    append_rows(text, {episode.states[0].data(), episode.states.size() * width}, width);
  }
  text += R"(,"labels":[)";
  std::vector<std::string> written(world.alphabet.size());
  for (const Label label : episode.labels) {
    if (written[label].empty())
      written[label] = json_text(FloatJson(world.alphabet.names(label))) + ',';
    text += written[label];
  }
  text.back() = ']';
  text += "}\n";
  return text;
}

}  // namespace

void write_trace(std::span<const Episode> episodes, const Traced& traced, ThreadPool& pool,
                 AtomicFile& file) {
  std::vector<std::string> lines;
  for (; !episodes.empty(); episodes = episodes.subspan(lines.size())) {
    lines.resize(std::min(episodes.size(), lines_a_thread * pool.size()));
    pool.run(static_cast<int>(lines.size()),
             [&](int index) { lines[index] = line_of(episodes[index], traced); });
    for (const std::string& line : lines) file.write(line);
  }
}

std::string layout_json(const Scene& scene, const State& start, const Alphabet& alphabet) {
  return json_text(
      std::visit([&](const auto& own) { return layout_of(own, start, alphabet); }, scene));
}

std::pair<Scene, State> parse_layout(const std::string& text) try {
  const FloatJson layout = FloatJson::parse(text);
  const bool grid = layout.contains("grid");
  const std::vector<float> start = layout.at("start");
  if (grid ? start.size() != 2 : start.size() != 3 && start.size() != 6) {
    throw InputError("a layout's start is {}",
                     grid ? "[row, column]" : "[x, y, θ], and perhaps their three speeds");
  }
  State state{};
  std::ranges::copy(start, state.begin());
  if (grid) return {GridScene{layout.at("grid")}, state};

  ZoneScene scene{};
  for (const FloatJson& zone : layout.at("zones")) {
    scene.zones.push_back({zone.at("name"), zone.at("x"), zone.at("y"), zone.at("radius")});
    if (zone.contains("motion")) scene.zones.back().phase = zone.at("motion").at("phase");
  }
  return {scene, state};
} catch (const nlohmann::json::exception& error) {
  throw InputError("the layout is not in the form that traces have: {}", json_problem(error));
}

}  // namespace genz
