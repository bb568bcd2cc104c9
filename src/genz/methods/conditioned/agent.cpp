#include "genz/methods/conditioned/agent.hpp"

namespace genz {
namespace {

class ProgressingAgent final : SpaceOwner<TaskSpace>, public ConditionedAgent {
 public:
  ProgressingAgent(const ConditionedPolicy& policy, const Assignment& assignment)
      : SpaceOwner{policy.definition.tasks(policy)},
        ConditionedAgent(policy, *space, assignment.envs),
        start_(space->tasks_for(assignment.mission, assignment.world.alphabet)[0]) {}

 private:
  int follow(VectorEnv& /*batch*/, int env, const MonitorState& monitor) override {
    const int task = monitor.steps() == 0 ? start_ : tasks_[env];
    const int rest = space->next(task, monitor.label());
    return rest >= 0 ? rest : task;
  }

  int start_;
};

}  // namespace

ConditionedAgent::ConditionedAgent(const ConditionedPolicy& policy, TaskSpace& space, int envs)
    : policy_(policy),
      runner_(policy.network, policy.mixing, space, policy.jump_output()),
      tasks_(envs),
      space_(space),
      held_(envs),
      labels_(envs),
      chosen_(policy.distribution.action_size(), envs),
      answers_(policy.actions.size, envs) {}

void ConditionedAgent::act(VectorEnv& batch, std::span<MonitorState> monitors,
                           std::span<const std::uint8_t> active, ColumnView actions) {
  for (int env = 0; env < std::ssize(tasks_); ++env) {
    if (active[env] == 0) continue;
    const MonitorState& monitor = monitors[env];
    const int task = follow(batch, env, monitor);
    const bool same = monitor.steps() > 0 && task == tasks_[env] && monitor.label() == labels_[env];
    if (same && ++held_[env] < policy_.settings.hold) continue;
    tasks_[env] = task;
    labels_[env] = monitor.label();
    held_[env] = 0;
    queries_.push_back({env, space_.handle(task, monitor.label())});
  }

  // An environment that jumps is asked again, since the world does not wait for it.
  for (moving_.clear(); !queries_.empty();) {
    choose(batch, queries_, chosen_);
    std::size_t jumping = 0;
    for (std::size_t row = 0; row < queries_.size(); ++row) {
      const int env = queries_[row].env;
      if (policy_.distribution.can_jump && chosen_[chosen_.columns() - 1][row] > 0) {
        tasks_[env] = jump(batch, env, monitors[env]);
        queries_[jumping++] = {env, 2 * space_.shown(tasks_[env])};
        continue;
      }
      policy_.answer(chosen_, row, answers_, moving_.size());
      moving_.push_back(env);
    }
    queries_.resize(jumping);
  }
  batch.interpret(moving_, answers_, actions);
}

void ConditionedAgent::choose(VectorEnv& batch, std::span<const ConditionedRunner::Query> queries,
                              ColumnView chosen) {
  policy_.distribution.mode(runner_.ask(batch, queries), queries.size(), chosen);
}

std::unique_ptr<Agent> make_progressing_agent(const ConditionedPolicy& policy,
                                              const Assignment& assignment) {
  return std::make_unique<ProgressingAgent>(policy, assignment);
}

}  // namespace genz
