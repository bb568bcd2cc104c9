#include "genz/methods/genz/subgoal_tasks.hpp"

#include <utility>

namespace genz {
namespace {

/// What one decision costs if the shield replaces it throughout. Reaching a goal is worth 1.
constexpr float intervention_penalty = 0.04F;

/// A gait that leans, or that outruns its top speed, is one stumble from a fall. These are its
/// costs beside full progress: for a tilt of 90°, and for each top speed too many.
constexpr float tilt_penalty = 5;
constexpr float haste_penalty = 1;

/// How often an episode ends with its attempt under `avoid_all`, so that the next one starts
/// somewhere new.
constexpr float fresh_start_share = 0.5F;

}  // namespace

SubgoalTasks::SubgoalTasks(const World& world, const Recipe& recipe, int envs, Random random,
                           bool is_guided)
    : world_(world),
      recipe_(recipe),
      rules_(world, recipe),
      random_(random),
      simulator_(world.make_env(envs, recipe.sensors == ObservationForm::paper)),
      percepts_(simulator_->percepts()),
      observer_(make_subgoal_observer(world, recipe.sensors, envs, recipe.channel_edge)),
      envs_(envs),
      repeated_(*simulator_, *observer_, world.actions.size, recipe.hold, recipe.discount),
      rewards_progress_(Recipe::rewards_progress(world, recipe.sensors)) {
  if (is_guided && std::holds_alternative<RegionSensor>(world.sensor)) {
    guidance_.emplace(world, percepts_);
    repeated_.step_world = std::bind_front(&Guidance::step, &*guidance_, std::ref(*simulator_));
  }
  if (recipe.quick_physics) simulator_->use_quick_physics();
  if (world.moves_in_lockstep()) simulator_->reset_all(random_.fork(0));
  for (const int env : percepts_.every_env) {
    envs_[env].layout_steps = recipe.layout_steps;
    start_episode(env);
    // So that environments end at different times.
    envs_[env].episode_steps = random_.below(world.horizon);
  }
}

void SubgoalTasks::step_rows(ColumnView actions, Rollout& rollout, std::size_t first_row,
                             float*& last_rows, TrainingStatistics& statistics) {
  repeated_.play(percepts_.every_env, actions);
  for (const int env : percepts_.every_env) {
    EnvState& own = envs_[env];
    const std::size_t row = first_row + env;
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
    const float bonus = guidance_ || rewards_progress_ ? shaping(env, steps) : 0;
    const SubgoalRules::Verdict verdict =
        rules_.judge(percept, repeated_, out_of_time, own.attempt, random_);
    rollout.discount[row] = repeated_.discount(steps);
    rollout.cost[row] = verdict.cost;
    rollout.reward[row] = verdict.reward + bonus;
    rollout.ending[row] = verdict.ending;
    if (verdict.has_goal)
      statistics.record(own.attempt_decisions++, verdict.event, own.attempt.steps);

    if (verdict.ending == Ending::truncated) {
      show_subgoal(env, false);
      observer_->observe(shown(), {&env, 1}, last_rows);
      last_rows += observer_->shape.size();
    }
    const bool has_ended = verdict.ending != Ending::none;
    if (verdict.needs_reset ||
        (has_ended && recipe_.avoid_all && random_.chance(fresh_start_share))) {
      start_episode(env);
    } else if (has_ended) {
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
  if (guidance_) guidance_->start_episode(env);
  assign(env, rules_.draw({percepts_, env}, random_), true);
}

void SubgoalTasks::assign(int env, const Subgoal& subgoal, bool starts_episode) {
  envs_[env].attempt = {subgoal};
  envs_[env].attempt_decisions = 0;
  show_subgoal(env, starts_episode);
}

void SubgoalTasks::show_subgoal(int env, bool starts_episode) {
  EnvState& own = envs_[env];
  Subgoal& subgoal = own.attempt.subgoal;
  if (guidance_) {
    // `lookahead` never asks for a label, nor for a place that has no route.
    const auto& sensor = std::get<RegionSensor>(world_.sensor);
    if (subgoal.reach.any() && !subgoal.reach[sensor.ground])
      subgoal.waypoint = sensor.nearest({percepts_, env}, std::exchange(subgoal.reach, {})).first;
    if (!guidance_->set_subgoal(env, subgoal))
      guidance_->set_subgoal(env, subgoal = {subgoal.reach, {}, subgoal.waypoint});
  }
  observer_->set_subgoal({shown(), env}, subgoal, starts_episode);
  if (guidance_ || rewards_progress_) own.distance = look_ahead(env);
}

/// Shows the policy any detour, and gives the distance that is still to go.
float SubgoalTasks::look_ahead(int env) {
  const Subgoal& subgoal = envs_[env].attempt.subgoal;
  const auto& sensor = std::get<RegionSensor>(world_.sensor);
  const Percept percept{shown(), env};
  if (subgoal.waypoint == nowhere)
    return subgoal.reach.any() ? sensor.distance_to(percept, subgoal.reach) : 0;
  const Circle goal = sensor.core(percept, subgoal.waypoint);
  const std::optional<Detour> detour = guidance_ ? guidance_->detour(env) : std::nullopt;
  observer_->set_detour(env, detour);
  return (detour ? detour->length : distance(percept.position(), goal.centre())) - goal.radius;
}

/// Going straight at top speed for ever is worth 1, as reaching the goal is. A new route can make
/// the distance jump, which is not the policy's doing.
float SubgoalTasks::shaping(int env, int steps) {
  const float before = std::exchange(envs_[env].distance, look_ahead(env));
  const auto& sensor = std::get<RegionSensor>(world_.sensor);
  const float pace =
      (before - envs_[env].distance) / (sensor.top_speed * static_cast<float>(steps));
  float progress = std::clamp(pace, -1.0F, 1.0F);
  if (sensor.has_legs)
    progress -=
        tilt_penalty * simulator_->tilt(env) + haste_penalty * std::clamp(pace - 1.2F, 0.0F, 1.0F);
  const int interventions = guidance_ ? guidance_->take_interventions(env) : 0;
  return (rewards_progress_ ? progress * (1 - repeated_.discount(steps)) : 0) -
         intervention_penalty * static_cast<float>(interventions) /
             static_cast<float>(recipe_.hold);
}

}  // namespace genz
