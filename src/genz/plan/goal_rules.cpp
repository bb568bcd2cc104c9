#include "genz/plan/goal_rules.hpp"

#include "genz/logic/outcome.hpp"

namespace genz {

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
  const std::optional<Label> blank = alphabet.background();
  for (LabelSet left = offered.reach; left.any(); left &= ~goals.back().reach) {
    const Label first = first_of(left);
    Subgoal& goal = goals.emplace_back(only(first), offered.avoid);
    if (!has_sets) continue;
    const int next = table.next(monitor.state(), first);
    for (int label = first; label < alphabet.size(); ++label)
      goal.reach[label] = left[label] && table.next(monitor.state(), label) == next;
    // The formula would hold on this label, but not on the blank one after it.
    goal.then_stays = next != Monitor::satisfied && table.holding(next)[first] && blank &&
                      !table.holding(next)[*blank];
  }
}

}  // namespace genz
