#include "genz/methods/genz/subgoal_tasks.hpp"

#include <utility>

namespace genz {

SubgoalTasks::SubgoalTasks(const World& world, const Recipe& recipe, int envs, Random random)
    : world_(world),
      recipe_(recipe),
      rules_(world, recipe),
      random_(random),
      simulator_(world.make_env(envs, recipe.sensors == ObservationForm::paper)),
      percepts_(simulator_->percepts()),
      observer_(make_subgoal_observer(world, recipe.sensors, envs)),
      envs_(envs),
      repeated_(*simulator_, *observer_, world.actions.size, recipe.hold, recipe.discount) {
  if (world.moves_in_lockstep()) simulator_->reset_all(random_.fork(0));
  for (const int env : percepts_.every_env) {
    envs_[env].layout_steps = recipe.layout_steps;
    start_episode(env);
    // So that environments end at different times.
    envs_[env].episode_steps = random_.below(world.horizon);
  }
}

void SubgoalTasks::step(ColumnView actions, Rollout& rollout, int step, float* last_rows,
                        TrainingStatistics& statistics) {
  repeated_.play(percepts_.every_env, actions);
  for (const int env : percepts_.every_env) {
    EnvState& own = envs_[env];
    const std::size_t row = step * envs_.size() + env;
    const bool world_ended = world_.moves_in_lockstep() && percepts_.endings[env] != Ending::none;
    if (std::exchange(own.restarting, world_ended)) {
      rollout.skip(row);
      start_episode(env);
      continue;
    }
    const int steps = repeated_.steps(env);
    own.episode_steps += steps;
    own.layout_steps += steps;
    statistics.world_steps += steps;

    const Percept percept{percepts_, env};
    const bool out_of_time =
        world_.moves_in_lockstep() ? own.restarting : own.episode_steps >= world_.horizon;
    const SubgoalRules::Verdict verdict =
        rules_.judge(percept, repeated_, out_of_time, own.attempt, random_);
    rollout.discount[row] = repeated_.discount(steps);
    rollout.cost[row] = verdict.cost;
    rollout.reward[row] = verdict.reward;
    rollout.ending[row] = verdict.ending;
    if (verdict.has_goal)
      statistics.record(own.attempt_decisions++, verdict.event, own.attempt.steps);

    if (verdict.ending == Ending::truncated) {
      observer_->set_subgoal(percept, own.attempt.subgoal, false);
      observer_->observe(percepts_, {&env, 1}, last_rows);
      last_rows += observer_->shape.size();
    }
    if (verdict.needs_reset) {
      start_episode(env);
    } else if (verdict.ending != Ending::none) {
      assign(env, rules_.draw_sequel(percept, own.attempt, verdict, random_));
    }
  }
}

void SubgoalTasks::start_episode(int env) {
  EnvState& own = envs_[env];
  // A world in lockstep has no layouts, and has reset itself.
  Layouts* layouts = simulator_->layouts();
  if (own.layout_steps >= recipe_.layout_steps) {
    const Random stream(random_.bits());
    if (layouts != nullptr) layouts->reset(env, stream);
    own.layout_steps = 0;
  } else if (layouts != nullptr) {
    layouts->restart(env);
  }
  own.episode_steps = 0;
  assign(env, rules_.draw({percepts_, env}, random_), true);
}

void SubgoalTasks::assign(int env, const Subgoal& subgoal, bool starts_episode) {
  envs_[env].attempt = {subgoal};
  envs_[env].attempt_decisions = 0;
  observer_->set_subgoal({percepts_, env}, subgoal, starts_episode);
}

}  // namespace genz
