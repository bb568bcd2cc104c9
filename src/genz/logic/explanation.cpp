#include "genz/logic/explanation.hpp"

#include <algorithm>
#include <map>

namespace genz {

Explanation::Explanation(const Mission& mission)
    : is_degeneralised(!mission.can_hold(Monitor::initial)) {
  const Monitor& monitor = mission.monitor();
  const auto degeneralised = is_degeneralised ? mission.degeneralised() : nullptr;
  const AcceptanceDistances& distances =
      is_degeneralised ? degeneralised->distances() : mission.settling();

  originals = {is_degeneralised ? degeneralised->entry(0, 0) : Monitor::initial};
  std::map<int, int> numbers{{originals[0], 0}};
  for (std::size_t index = 0; index < originals.size(); ++index) {
    const int original = originals[index];
    State state{.satisfied = !is_degeneralised && original == Monitor::satisfied,
                .has_way = is_degeneralised || mission.can_hold(original)};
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
    for (int label = 0; label < distances.automaton().labels() && !state.satisfied; ++label) {
      if (is_degeneralised) {
        for (const Edge& edge : distances.automaton().next(original, label))
          connect(label, edge.target, edge.marks != 0);
      } else if (const int target = monitor.next(original, label); target != Monitor::violated) {
        connect(label, target, false);
        state.holding[label] = monitor.holding(original)[label] && target == original;
      }
    }
    state.violating = is_degeneralised ? distances.fatal(original) : monitor.violating(original);
    if (!state.satisfied) state.subgoals = distances.subgoals(original);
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

}  // namespace genz
