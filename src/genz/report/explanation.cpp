#include "genz/report/explanation.hpp"

#include <algorithm>
#include <format>

#include "genz/core/text.hpp"
#include "genz/report/table.hpp"

namespace genz {
namespace {

constexpr std::size_t states_listed = 200;

std::string judgement(const Mission& mission) {
  if (mission.is_recurring())
    return "visits and violations; it recurs forever, so it has no success";
  if (!mission.can_hold(Monitor::initial))
    return "violations; it needs endless change, so no episode ends in success";
  return mission.has_visits() ? "success and visits" : "success";
}

std::vector<std::vector<std::string>> describe(const Explanation::State& state,
                                               bool is_degeneralised, const Alphabet& alphabet) {
  std::vector<std::vector<std::string>> rows;
  for (const auto& [target, marked, labels] : state.transitions) {
    rows.push_back({"  on", std::format("{} → {}{}", alphabet.describe(labels), target,
                                        marked ? ", ending a round" : "")});
  }
  if (state.violating.any())
    rows.push_back({"  on", alphabet.describe(state.violating) +
                                (is_degeneralised ? " → this run ends" : " → violated")});
  if (state.holding.any()) rows.push_back({"  holding on", alphabet.describe(state.holding)});
  const LabelSet& avoid = state.subgoals.avoid;
  for (const Label reach : listed(state.subgoals.reach)) {
    rows.push_back({"  subgoal", "reach " + alphabet.describe(reach) +
                                     (avoid.any() ? ", avoid " + alphabet.describe(avoid) : "")});
  }
  return rows;
}

}  // namespace

std::string explanation_text(const Mission& mission, const Alphabet& alphabet) {
  const Explanation explanation(mission);
  std::vector<std::vector<std::string>> head{{"read as", mission.reading()},
                                             {"judged by", judgement(mission)}};
  if (!mission.goals().empty()) head.push_back({"goals", join(mission.goals(), "; ")});
  head.push_back({"automaton", std::format("{} states over the world's {} labels",
                                           explanation.states.size(), alphabet.size())});

  std::string text = align(head);
  for (std::size_t index = 0; index < std::min(explanation.states.size(), states_listed); ++index) {
    const Explanation::State& state = explanation.states[index];
    text += std::format("\nstate {}{}\n", index,
                        state.satisfied ? ": satisfied"
                        : index == 0    ? ": start"
                                        : "");
    text += align(describe(state, explanation.is_degeneralised, alphabet));
  }
  if (explanation.states.size() > states_listed)
    text += std::format("\nand {} more states\n", explanation.states.size() - states_listed);
  return text;
}

}  // namespace genz
