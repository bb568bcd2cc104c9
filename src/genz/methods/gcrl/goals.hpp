#pragma once

#include "genz/methods/conditioned/policy.hpp"

namespace genz {

/// A task is a label to reach, and its vector is a learned row.
class GoalSpace final : public TaskSpace {
 public:
  explicit GoalSpace(const Alphabet& alphabet) : goals(alphabet.regions()) {}

  int draw(int /*stage*/, Random& random) override { return goals[random.below(goals.size())]; }
  int next(int task, Label label) override { return label == task ? solved : task; }
  std::vector<int> tasks_for(const Mission& /*mission*/, const Alphabet& /*names*/) override {
    return {};
  }

  /// W's tasks are pairs, whose vector is the sum of a row for each goal.
  static int pair(Label goal, Label onward) { return (1 + onward) * label_limit + goal; }

  Tape::Table encode(Tape& tape, std::span<const int> tasks) override {
    const Tape::Table rows = tape.weights("goals");
    Tape::Links links;
    for (int row = 0; const int task : tasks) {
      links.add(task % label_limit, row);
      if (task >= label_limit) links.add(tape.rows(rows) / 2 + task / label_limit - 1, row);
      ++row;
    }
    return tape.route(rows, links, static_cast<int>(tasks.size()));
  }

  std::vector<Label> goals;
};

/// Fits the policy's second network, W(s, g, g′), to V(s_end, g′): the value of going on to g′ from
/// where the policy arrives when it makes for g from s.
void fit_onward_values(ConditionedPolicy& policy, const World& world, const InputScale& scale,
                       const TrainOptions& options);

std::unique_ptr<Agent> make_goal_agent(const ConditionedPolicy& policy,
                                       const Assignment& assignment);

}  // namespace genz
