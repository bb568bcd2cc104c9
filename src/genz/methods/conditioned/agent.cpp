#include "genz/methods/conditioned/agent.hpp"

#include <ranges>

#include "genz/agent/parking.hpp"

namespace genz {
namespace {

class ProgressingAgent final : SpaceOwner<TaskSpace>, public ConditionedAgent {
 public:
  ProgressingAgent(const ConditionedPolicy& policy, const Assignment& assignment)
      : SpaceOwner{policy.definition.tasks(policy)},
        ConditionedAgent(policy, *space, assignment),
        start_(space->tasks_for(assignment.mission, assignment.world.alphabet)[0]) {
    std::ranges::fill(tasks_, start_);
  }

 private:
  int follow(const Percept& percept, const MonitorState& monitor) override {
    return progress(monitor.steps() == 0 ? start_ : tasks_[percept.env], monitor.label());
  }

  int progress(int task, Label label) {
    const int rest = space->next(task, label);
    if (rest < 0) return task;
    if (rest != task) origins_.try_emplace(rest, task, label);
    return rest;
  }

  /// Saves a task as the labels that lead to it from the start.
  void archive_task(Archive& archive, int env) override {
    std::vector<Label> backward;
    for (int task = tasks_[env]; task != start_; task = origins_.at(task).first)
      backward.push_back(origins_.at(task).second);
    archive(backward);
    tasks_[env] = start_;
    for (const Label label : backward | std::views::reverse)
      tasks_[env] = progress(tasks_[env], label);
  }

  int start_;
  std::map<int, std::pair<int, Label>> origins_;  ///< the task and label that first led to each
};

}  // namespace

ConditionedAgent::ConditionedAgent(const ConditionedPolicy& policy, TaskSpace& space,
                                   const Assignment& assignment)
    : policy_(policy),
      runner_(assignment.world, policy.network, policy.mixing, space, policy.jump_output()),
      tasks_(assignment.envs),
      world_(assignment.world),
      space_(space),
      repeat_(policy.settings.hold, assignment.envs),
      last_steps_(assignment.envs),
      chosen_(policy.distribution.action_size(), assignment.envs),
      answers_(policy.actions.size, assignment.envs) {}

void ConditionedAgent::act(const Percepts& percepts, std::span<const MonitorState> monitors,
                           std::span<const int> envs, ColumnView actions) {
  for (const int env : envs) {
    const MonitorState& monitor = monitors[env];
    const int task = follow({percepts, env}, monitor);
    Step& last = last_steps_[env];
    last.replanned = monitor.steps() == 0 || task != tasks_[env] || monitor.label() != last.label;
    if (last.replanned) last = {monitor.hazards(), monitor.label(), true};
    if (!last.replanned && repeat_.continues({percepts, env})) continue;
    repeat_.begin({percepts, env});
    tasks_[env] = task;
    queries_.push_back({env, space_.handle(task, monitor.label())});
  }

  // An environment that jumps is asked again, since the world does not wait for it.
  for (moving_.clear(); !queries_.empty();) {
    choose(percepts, queries_, chosen_);
    std::size_t jumping = 0;
    for (std::size_t row = 0; row < queries_.size(); ++row) {
      const int env = queries_[row].env;
      if (policy_.distribution.can_jump && chosen_[chosen_.columns() - 1][row] > 0) {
        tasks_[env] = jump({percepts, env}, monitors[env]);
        last_steps_[env].replanned = true;
        queries_[jumping++] = {env, handle_of(space_.shown(tasks_[env]))};
        continue;
      }
      policy_.answer(chosen_, row, answers_, moving_.size());
      moving_.push_back(env);
    }
    queries_.resize(jumping);
  }
  runner_.observer().decode(moving_, answers_, actions);
}

/// These policies are never trained without a task.
void ConditionedAgent::rest(const Percept& percept, const LabelSet& hazards, ColumnView actions) {
  brake(world_, percept, hazards, actions);
}

Intent ConditionedAgent::intent(int env) const {
  return {.goal = goal(env),
          .avoid = last_steps_[env].hazards,
          .replanned = last_steps_[env].replanned};
}

void ConditionedAgent::archive(Archive& archive, std::span<const MonitorState> monitors) {
  archive(repeat_, last_steps_);
  for (int env = 0; env < std::ssize(monitors); ++env) archive_task(archive, env);
}

void ConditionedAgent::choose(const Percepts& percepts, std::span<const Query> queries,
                              ColumnView chosen) {
  policy_.distribution.mode(runner_.ask(percepts, queries), queries.size(), chosen);
}

std::unique_ptr<Agent> make_progressing_agent(const ConditionedPolicy& policy,
                                              const Assignment& assignment) {
  return std::make_unique<ProgressingAgent>(policy, assignment);
}

}  // namespace genz
