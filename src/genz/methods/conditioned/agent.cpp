#include "genz/methods/conditioned/agent.hpp"

namespace genz {
namespace {

class ProgressingAgent final : SpaceOwner<TaskSpace>, public ConditionedAgent {
 public:
  ProgressingAgent(const ConditionedPolicy& policy, const Assignment& assignment)
      : SpaceOwner{policy.kit.tasks(policy)},
        ConditionedAgent(policy, *space, assignment.lanes),
        start_(space->tasks_for(assignment.mission, assignment.world.alphabet)[0]) {}

 private:
  int follow(Batch& /*batch*/, int lane, const Tracker& tracker) override {
    const int task = tracker.steps() == 0 ? start_ : tasks_[lane];
    const int rest = space->next(task, tracker.label());
    return rest >= 0 ? rest : task;
  }

  int start_;
};

}  // namespace

ConditionedAgent::ConditionedAgent(const ConditionedPolicy& policy, TaskSpace& space, int lanes)
    : policy_(policy),
      driver_(policy.network, policy.mixing, space, policy.jump_output()),
      tasks_(lanes),
      space_(space),
      held_(lanes),
      labels_(lanes),
      chosen_(policy.distribution.action_size(), lanes),
      answers_(policy.actions.size, lanes) {}

void ConditionedAgent::act(Batch& batch, std::span<Tracker> trackers,
                           std::span<const std::uint8_t> active, ColumnView actions) {
  for (int lane = 0; lane < std::ssize(tasks_); ++lane) {
    if (active[lane] == 0) continue;
    const Tracker& tracker = trackers[lane];
    const int task = follow(batch, lane, tracker);
    const bool same =
        tracker.steps() > 0 && task == tasks_[lane] && tracker.label() == labels_[lane];
    if (same && ++held_[lane] < policy_.settings.hold) continue;
    tasks_[lane] = task;
    labels_[lane] = tracker.label();
    held_[lane] = 0;
    questions_.push_back({lane, space_.handle(task, tracker.label())});
  }

  // A lane that jumps is asked again, since the world does not wait for it.
  for (moving_.clear(); !questions_.empty();) {
    choose(batch, questions_, chosen_);
    std::size_t jumping = 0;
    for (std::size_t row = 0; row < questions_.size(); ++row) {
      const int lane = questions_[row].lane;
      if (policy_.distribution.can_jump && chosen_[chosen_.columns() - 1][row] > 0) {
        tasks_[lane] = jump(batch, lane, trackers[lane]);
        questions_[jumping++] = {lane, 2 * space_.shown(tasks_[lane])};
        continue;
      }
      policy_.answer(chosen_, row, answers_, moving_.size());
      moving_.push_back(lane);
    }
    questions_.resize(jumping);
  }
  batch.interpret(moving_, answers_, actions);
}

void ConditionedAgent::choose(Batch& batch, std::span<const Driver::Question> questions,
                              ColumnView chosen) {
  policy_.distribution.mode(driver_.ask(batch, questions), questions.size(), chosen);
}

std::unique_ptr<Agent> make_progressing_agent(const ConditionedPolicy& policy,
                                              const Assignment& assignment) {
  return std::make_unique<ProgressingAgent>(policy, assignment);
}

}  // namespace genz
