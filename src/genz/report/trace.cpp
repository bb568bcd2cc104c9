#include "genz/report/trace.hpp"

#include <charconv>

#include "genz/core/json.hpp"

namespace genz {
namespace {

/// A line is several times the size of its episode, so few are held at once.
constexpr std::size_t lines_a_thread = 8;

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

}  // namespace

std::string trace_line(const Episode& episode, const Traced& traced) {
  const auto& [world, mission, task] = traced;
  FloatJson head{{"episode", episode.number}, {"formula", mission.formula()}};
  if (!task.empty()) head["name"] = task;
  head["outcome"] = name_of(episode.outcome);
  head["status"] = episode.status ? FloatJson(name_of(*episode.status)) : FloatJson();
  head["visits"] = mission.has_visits() ? FloatJson(episode.visits) : FloatJson();
  for (const int goal : episode.order) head["goal_order"].push_back(mission.goals()[goal]);
  head["escaped"] = episode.escaped;
  for (int step = 0; const Driver driver : episode.drivers) {
    if (is_intervention(driver))
      head[driver == Driver::shield ? "shielded" : "recovering"].push_back(step);
    ++step;
  }

  std::string text = json_text(head);
  text.back() = ',';
  if (!episode.layout.empty()) text += R"("layout":)" + episode.layout + ',';
  text += R"("actions":)";
  append_rows(text, episode.actions, world.actions.size);
  if (!episode.states.empty() && !episode.drawing.is_tiled()) {
    text += R"(,"states":)";
    constexpr std::size_t width = std::tuple_size_v<BodyState>;
    append_rows(text, {episode.states[0].data(), episode.states.size() * width}, width);
  }
  if (!episode.people.empty()) {
    text += R"(,"people":)";
    append_rows(text, {&episode.people[0].x, 2 * episode.people.size()},
                2 * episode.people.size() / episode.states.size());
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

void write_trace(std::span<const Episode> episodes, const Traced& traced, ThreadPool& pool,
                 AtomicFile& file) {
  std::vector<std::string> lines;
  for (; !episodes.empty(); episodes = episodes.subspan(lines.size())) {
    lines.resize(std::min(episodes.size(), lines_a_thread * pool.size()));
    pool.run(static_cast<int>(lines.size()),
             [&](int index) { lines[index] = trace_line(episodes[index], traced); });
    for (const std::string& line : lines) file.write(line);
  }
}

}  // namespace genz
