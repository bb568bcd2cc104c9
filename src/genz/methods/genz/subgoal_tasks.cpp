#include "genz/methods/genz/subgoal_tasks.hpp"

#include <algorithm>
#include <utility>

namespace genz {
namespace {

/// What staying safe forever is worth, when that is the job. Reaching a goal is worth 1.
constexpr float survival_reward = 0.5F;

/// A waypoint that has a next one earns this, and the value of going on to that. The policy thus
/// learns to arrive in the way that suits the next leg.
constexpr float waypoint_reward = 0.05F;

/// How often the next waypoint is the place just left. Patrols do that, and chance seldom would.
constexpr float shuttle_share = 0.5F;

}  // namespace

SubgoalTasks::SubgoalTasks(const World& world, const Recipe& recipe, int envs, Random random)
    : world_(world),
      recipe_(recipe),
      background_(world.alphabet.background()),
      regions_(world.alphabet.regions()),
      random_(random),
      simulator_(world.make_env(envs, recipe.sensors == ObservationForm::paper)),
      percepts_(simulator_->percepts()),
      observer_(make_subgoal_observer(world, recipe.sensors, envs)),
      envs_(envs),
      repeated_(*simulator_, *observer_, world.actions.size, recipe.hold, recipe.discount) {
  for (const Label label : regions_) single_labels_.push_back(only(label));
  for (const std::string& name : world.alphabet.propositions())
    whole_propositions_.push_back(world.alphabet.having(name));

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
    own.subgoal_steps += steps;
    own.episode_steps += steps;
    own.layout_steps += steps;
    statistics.world_steps += steps;

    const bool surviving = !own.subgoal.has_goal() || is_confined(own.subgoal);
    const bool success = reached(env);
    const bool harm = !success && violated(env);
    const bool violation = harm && (!recipe_.summed_cost || has_crashed(env));
    const bool timed_out =
        own.subgoal_steps >= (surviving ? recipe_.patience / 3 : recipe_.patience);
    const bool episode_over =
        violation ||
        (world_.moves_in_lockstep() ? own.restarting : own.episode_steps >= world_.horizon);

    rollout.discount[row] = repeated_.discount(steps);
    rollout.cost[row] = harm ? 1 : 0;
    rollout.reward[row] =
        surviving && !harm ? survival_reward * stillness(env) * (1 - repeated_.discount(steps)) : 0;
    rollout.ending[row] = Ending::none;
    using Event = LifeTable::Event;
    const Event event = success     ? Event::success
                        : violation ? Event::violation
                        : timed_out ? Event::timeout
                                    : Event::none;
    if (!surviving) statistics.record(own.subgoal_decisions++, event, own.subgoal_steps);
    if (!success && !timed_out && !episode_over) continue;

    // The critics go on from the next waypoint's subgoal, or from this one if it was only cut
    // short.
    const bool goes_on = success && own.subgoal.next_waypoint != nowhere;
    const bool terminated = violation || (success && !goes_on);
    Subgoal sequel = goes_on ? go_on_to_next_waypoint(env) : own.subgoal;
    if (success)
      rollout.reward[row] = repeated_.discount(steps - 1) * (goes_on ? waypoint_reward : 1);
    rollout.ending[row] = terminated ? Ending::terminated : Ending::truncated;
    if (!terminated) {
      observer_->set_subgoal({percepts_, env}, sequel, false);
      observer_->observe(percepts_, {&env, 1}, last_rows);
      last_rows += observer_->shape.size();
    }

    if (episode_over) {
      start_episode(env);
    } else if (goes_on) {
      if (sequel.waypoint != nowhere) draw_next_waypoint(env, sequel);
      assign(env, sequel);
    } else {
      assign(env, draw_subgoal(env));
    }
  }
}

/// A robot at rest stays safe for longer than training could show it, so resting pays best.
float SubgoalTasks::stillness(int env) const {
  return 1 / (1 + 5 * Percept{percepts_, env}.speed());
}

bool SubgoalTasks::reached(int env) const {
  const Subgoal& subgoal = envs_[env].subgoal;
  const bool on_waypoint = subgoal.waypoint != nowhere && percepts_.places[env] == subgoal.waypoint;
  return (on_waypoint || subgoal.reach[percepts_.labels[env]]) &&
         percepts_.endings[env] != Ending::escaped;
}

bool SubgoalTasks::violated(int env) const {
  return has_crashed(env) || envs_[env].subgoal.avoid[percepts_.labels[env]];
}

bool SubgoalTasks::has_crashed(int env) const {
  return percepts_.endings[env] == Ending::escaped || percepts_.endings[env] == Ending::terminated;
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
  assign(env, draw_subgoal(env), true);
}

void SubgoalTasks::assign(int env, const Subgoal& subgoal, bool starts_episode) {
  envs_[env].subgoal = subgoal;
  envs_[env].subgoal_steps = envs_[env].subgoal_decisions = 0;
  observer_->set_subgoal({percepts_, env}, subgoal, starts_episode);
}

Subgoal SubgoalTasks::draw_subgoal(int env) {
  const Label here = percepts_.labels[env];
  const bool inside = background_ && here != background_;
  if (inside && random_.chance(recipe_.stay_share)) return draw_stay(env);

  Subgoal subgoal;
  const bool has_waypoints = shows_waypoints(world_, recipe_.sensors);
  const bool last_region = regions_.size() == 1 && inside;
  const bool confined = inside && has_waypoints && random_.chance(recipe_.confined_share);
  if (!confined && random_.chance(recipe_.idle_share)) {
    // Nothing to reach.
  } else if (inside && !confined &&
             (random_.chance(recipe_.leave_share) || (last_region && !has_waypoints))) {
    subgoal.reach = only(*background_);
  } else if (has_waypoints && (confined || random_.chance(recipe_.place_share) || last_region)) {
    const bool near = confined || random_.chance(0.2F);
    subgoal.waypoint = world_.random_place({percepts_, env}, near, random_);
    if (!confined) draw_next_waypoint(env, subgoal);
  } else {
    // The first of two draws that is not the label underfoot.
    Label goal = random_.draw(regions_, 0);
    if (goal == here && regions_.size() > 1) goal = random_.draw(regions_, 1);
    subgoal.reach = only(goal);
  }
  subgoal.avoid = draw_avoided(env, subgoal.reach);
  if (confined) subgoal.avoid.set(*background_);
  return subgoal;
}

/// A next waypoint that is the waypoint itself means that the next job is to stay there.
void SubgoalTasks::draw_next_waypoint(int env, Subgoal& subgoal) {
  if (!random_.chance(recipe_.hint_share)) return;
  if (random_.chance(recipe_.stay_share)) {
    subgoal.next_waypoint = subgoal.waypoint;
  } else if (percepts_.places[env] != nowhere && random_.chance(shuttle_share)) {
    subgoal.next_waypoint = percepts_.places[env];
  } else {
    subgoal.next_waypoint = world_.random_place({percepts_, env}, false, random_);
  }
}

Subgoal SubgoalTasks::go_on_to_next_waypoint(int env) {
  const Subgoal& done = envs_[env].subgoal;
  if (done.next_waypoint == done.waypoint) return draw_stay(env);
  // Hazards often outlast a goal, so arriving must not fling the agent into one.
  const LabelSet kept = done.avoid & ~only(percepts_.labels[env]);
  return {.avoid = random_.chance(0.5F) ? kept : draw_avoided(env, {}),
          .waypoint = done.next_waypoint};
}

/// Stays within the label underfoot, or within one of its propositions.
Subgoal SubgoalTasks::draw_stay(int env) {
  const Label here = percepts_.labels[env];
  const std::vector<std::string>& names = world_.alphabet.names(here);
  LabelSet allowed = only(here);
  if (!names.empty() && random_.chance(0.5F))
    allowed = world_.alphabet.having(names[random_.below(names.size())]);
  return {.avoid = world_.alphabet.all() & ~allowed};
}

/// Some labels, or some propositions, other than the goal and the label underfoot.
LabelSet SubgoalTasks::draw_avoided(int env, const LabelSet& reach) {
  const LabelSet spared = reach | only(percepts_.labels[env]);
  std::vector<LabelSet>& choices = random_.chance(0.5F) ? single_labels_ : whole_propositions_;
  int wanted = recipe_.avoid_any_subset ? label_limit : random_.below(recipe_.most_avoided + 1);
  LabelSet avoid;
  for (std::size_t index = 0; index < choices.size() && wanted > 0; ++index) {
    const LabelSet more = random_.draw(choices, index) & ~spared;
    if (more.none() || (recipe_.avoid_any_subset && random_.chance(0.5F))) continue;
    avoid |= more;
    --wanted;
  }
  return avoid;
}

}  // namespace genz
