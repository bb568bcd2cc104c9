#include "genz/report/segments.hpp"

#include <format>

#include "genz/core/text.hpp"

namespace genz {

std::string Colour::hex() const {
  return std::format("#{:02x}{:02x}{:02x}", red, green, blue);
}

namespace {

const std::vector<std::pair<std::string, Colour>> palette{
    {"blue", {47, 111, 222}},    {"orange", {240, 125, 26}}, {"green", {36, 158, 82}},
    {"red", {220, 53, 53}},      {"purple", {128, 77, 200}}, {"brown", {146, 98, 57}},
    {"magenta", {214, 58, 178}}, {"teal", {16, 138, 138}},   {"yellow", {222, 178, 0}},
    {"cyan", {20, 184, 224}},    {"lime", {140, 198, 30}},   {"pink", {240, 130, 160}}};

/// A proposition stands for all the labels that have it.
std::string describe_briefly(const Alphabet& alphabet, const LabelSet& labels) {
  std::vector<std::string> parts;
  LabelSet rest = labels;
  for (const std::string& name : alphabet.propositions()) {
    const LabelSet own = alphabet.having(name);
    if (own.count() < 2 || (own & ~labels).any()) continue;
    parts.push_back(name);
    rest &= ~own;
  }
  if (rest.any()) parts.push_back(alphabet.describe(rest));
  return join(parts, ", ");
}

}  // namespace

bool is_colour(const std::string& proposition) {
  return contains(palette | std::views::keys, lower_case(proposition));
}

Colour colour_of(const Alphabet& alphabet, const std::string& proposition) {
  for (const auto& [name, colour] : palette) {
    if (name == lower_case(proposition)) return colour;
  }
  return palette[alphabet.index_of(proposition) % palette.size()].second;
}

Colour colour_of(const Alphabet& alphabet, std::optional<Label> label) {
  if (!label || label == alphabet.background()) return {110, 116, 128};
  return colour_of(alphabet, alphabet.names(*label)[0]);
}

std::vector<Segment> segments_of(const Episode& episode, const Mission& mission,
                                 const Alphabet& alphabet) {
  std::vector<Segment> segments;
  int state = Monitor::initial;
  for (int step = 0; step < episode.steps; ++step) {
    state = mission.monitor().next(state, episode.labels[step]);
    const std::optional<Label> goal = episode.goals[step];
    if (segments.empty() || segments.back().goal != goal) {
      std::string caption = episode.outcome == Outcome::holding ? "hold" : "no one goal";
      if (goal)
        caption =
            goal == alphabet.background() ? "step clear" : "reach " + alphabet.describe(*goal);
      if (const LabelSet fatal = mission.monitor().violating(state); fatal.any())
        caption += ", avoid " + describe_briefly(alphabet, fatal);
      segments.push_back({step, step, goal, caption});
    }
    ++segments.back().last;
  }
  return segments;
}

std::string key_of(const Drawing& drawing, const Alphabet& alphabet) {
  std::vector<std::string> entries;
  for (const auto [symbol, label] : drawing.legend) {
    const std::string name = alphabet.describe(label);
    if (name != std::string{symbol}) entries.push_back(std::format("{} {}", symbol, name));
  }
  return join(entries, ", ");
}

std::string_view reason_for(Status status) {
  return std::array{"still on its way", "stuck, with no progress for a long time",
                    "no way to finish, or to stay where the formula holds",
                    "reached where the formula holds, but did not stay"}[static_cast<int>(status)];
}

std::string verdict_of(const Episode& episode, const Mission& mission) {
  const auto counted = [](int count, std::string_view noun) {
    return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  };
  const bool still_going = mission.is_recurring() && episode.outcome == Outcome::pending;
  std::string verdict =
      episode.outcome == Outcome::holding
          ? std::format("holding since step {} of {}", episode.held_since, episode.steps)
          : std::format("{} after {}", still_going ? "still going" : name_of(episode.outcome),
                        counted(episode.steps, "step"));
  if (episode.escaped)
    verdict += episode.drawing.scenery ? ", by a collision" : ", by leaving the arena";
  if (mission.has_visits()) verdict += ", with " + counted(episode.visits, "visit");
  if (episode.status && episode.status != Status::underway)
    verdict += std::format(": {}", reason_for(*episode.status));
  return verdict;
}

}  // namespace genz
