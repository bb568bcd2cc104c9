#include "genz/logic/degeneralised_automaton.hpp"

#include "genz/logic/numbering.hpp"

namespace genz {
namespace {

/// A state is the goal being watched, how far it has come, and the label that completed the last
/// one for as long as that still holds. With no goals, every step is a round.
Automaton count_rounds(const std::vector<Subsets>& goals, const std::vector<int>& order,
                       int labels) {
  constexpr int none = -1;
  Automaton counter(labels, 1);
  Numbering number;
  number({0, Subsets::initial, none});
  for (int state = 0; state < number.size(); ++state) {
    const Numbering::Key& key = number.key(state);
    const int position = key[0];
    const int goal_state = key[1];
    const int last_label = key[2];
    for (int label = 0; label < labels; ++label) {
      if (order.empty() || label == last_label) {
        counter.add({state, order.empty() ? 1U : 0U});
      } else if (const int progress = goals[order[position]].next(goal_state, label);
                 progress != Subsets::empty) {
        counter.add({number({position, progress, none}), 0});
      } else {
        const int following = (position + 1) % static_cast<int>(order.size());
        counter.add({number({following, Subsets::initial, label}), following == 0 ? 1U : 0U});
      }
      counter.end_cell();
    }
  }
  return counter;
}

}  // namespace

DegeneralisedAutomaton::DegeneralisedAutomaton(const std::vector<Subsets>& goals,
                                               std::vector<int> order, const Automaton& accepts,
                                               int other_marks)
    : order_(std::move(order)),
      counter_(count_rounds(goals, order_, accepts.labels())),
      levels_(other_marks + 1),
      distances_(combine(accepts), 0) {}

// The level is the next of the other marks to wait for. At the top it waits for a round to end.
Automaton DegeneralisedAutomaton::combine(const Automaton& accepts) const {
  Automaton result(accepts.labels(), 1);
  for (int state = 0; state < entry(accepts.states(), 0); ++state) {
    const auto [run, counted] = std::div(state / levels_, counter_.states());
    for (int label = 0; label < accepts.labels(); ++label) {
      const Edge& round = count(counted, label);
      for (const Edge& edge : accepts.next(run, label)) {
        int level = state % levels_;
        while (level + 1 < levels_ && (edge.marks >> level & 1) != 0) ++level;
        const bool complete = level + 1 == levels_ && round.marks != 0;
        result.add({entry(edge.target, round.target) + (complete ? 0 : level), complete ? 1U : 0U});
      }
      result.end_cell();
    }
  }
  return result;
}

}  // namespace genz
