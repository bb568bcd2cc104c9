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

std::vector<std::vector<std::string>> describe(const Explanation::State& state, bool patrols,
                                               const Alphabet& alphabet) {
  std::vector<std::vector<std::string>> rows;
  for (const auto& [target, marked, labels] : state.transitions) {
    rows.push_back({"  on", std::format("{} → {}{}", alphabet.describe(labels), target,
                                        marked && patrols ? ", ending a round" : "")});
  }
  if (state.violating.any())
    rows.push_back({"  on", alphabet.describe(state.violating) +
                                (patrols ? " → this run ends" : " → violated")});
  if (state.holding.any()) rows.push_back({"  holding on", alphabet.describe(state.holding)});
  const LabelSet& avoid = state.subgoals.avoid;
  for (const Label reach : listed(state.subgoals.reach)) {
    rows.push_back({"  subgoal", "reach " + alphabet.describe(reach) +
                                     (avoid.any() ? ", avoid " + alphabet.describe(avoid) : "")});
  }
  return rows;
}

}  // namespace

Explanation::Explanation(const Mission& mission) : patrols(!mission.can_hold(Monitor::initial)) {
  const Monitor& monitor = mission.monitor();
  const auto patrol = patrols ? mission.patrol() : nullptr;
  const Course& course = patrols ? patrol->course() : mission.settling();

  std::vector<int> originals{patrols ? patrol->entry(0, 0) : Monitor::initial};
  std::map<int, int> numbers{{originals[0], 0}};
  for (std::size_t index = 0; index < originals.size(); ++index) {
    const int original = originals[index];
    State state{.satisfied = !patrols && original == Monitor::satisfied};
    const auto connect = [&](int label, int target, bool marked) {
      const auto [entry, added] = numbers.try_emplace(target, originals.size());
      if (added) originals.push_back(target);
      auto same = std::ranges::find_if(state.transitions, [&](const Transition& other) {
        return other.target == entry->second && other.marked == marked;
      });
      if (same == state.transitions.end())
        same = state.transitions.insert(same, {entry->second, marked});
      same->labels.set(label);
    };
    for (int label = 0; label < course.automaton().labels() && !state.satisfied; ++label) {
      if (patrols) {
        for (const Edge& edge : course.automaton().next(original, label))
          connect(label, edge.target, edge.marks != 0);
      } else if (const int target = monitor.next(original, label); target != Monitor::violated) {
        connect(label, target, false);
        state.holding[label] = monitor.holding(original)[label] && target == original;
      }
    }
    state.violating = patrols ? course.fatal(original) : monitor.violating(original);
    if (!state.satisfied) state.subgoals = course.subgoals(original);
    if (state.holding.count() > 1) state.subgoals.reach &= ~state.holding;
    states.push_back(std::move(state));
  }
}

std::vector<int> Explanation::walk(const std::vector<Label>& trace) const {
  std::vector<int> walked;
  for (int state = 0; const Label label : trace) {
    if (state >= 0 && !states[state].satisfied) {
      const auto& transitions = states[state].transitions;
      const auto taken = std::ranges::find_if(
          transitions, [&](const Transition& one) { return one.labels[label]; });
      state = taken != transitions.end() ? taken->target : -1;
    }
    walked.push_back(state);
  }
  return walked;
}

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
    text += align(describe(state, explanation.patrols, alphabet));
  }
  if (explanation.states.size() > states_listed)
    text += std::format("\nand {} more states\n", explanation.states.size() - states_listed);
  return text;
}

}  // namespace genz
