#include "genz/plan/goal_rules.hpp"

#include "genz/logic/outcome.hpp"

namespace genz {

bool must_stay(const MonitorState& monitor, Label label, const Alphabet& alphabet) {
  const Monitor& table = monitor.mission().monitor();
  const std::optional<Label> blank = alphabet.background();
  const int next = table.next(monitor.state(), label);
  return next != Monitor::satisfied && table.holding(next)[label] && blank &&
         !table.holding(next)[*blank];
}

Subgoals GoalRules::viable(Subgoals offered, const MonitorState& monitor) const {
  for (LabelSet left = offered.reach & final_labels; left.any(); left.reset(first_of(left))) {
    MonitorState next = monitor;
    next.step(first_of(left));
    if (judge(next, Ending::terminated) == Outcome::violated) offered.reach.reset(next.label());
  }
  return offered;
}

void GoalRules::append_goals(const Subgoals& offered, const MonitorState& monitor,
                             const Alphabet& alphabet, std::vector<Subgoal>& goals) const {
  const Monitor& table = monitor.mission().monitor();
  for (LabelSet left = offered.reach; left.any(); left &= ~goals.back().reach) {
    const Label first = first_of(left);
    Subgoal& goal = goals.emplace_back(only(first), offered.avoid);
    if (!has_sets) continue;
    const int next = table.next(monitor.state(), first);
    for (int label = first; label < alphabet.size(); ++label)
      goal.reach[label] = left[label] && table.next(monitor.state(), label) == next;
    goal.then_stays = must_stay(monitor, first, alphabet);
  }
}

}  // namespace genz
