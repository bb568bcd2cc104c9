#include "genz/methods/genz/subgoal_tasks.hpp"

#include <algorithm>
#include <utility>

namespace genz {
namespace {

/// What staying safe forever is worth, when that is the job. Reaching a goal is worth 1.
constexpr float survival_reward = 0.5F;

/// A target with a hint earns this, and the value of going on to the hint. The policy thus learns
/// to arrive in the way that suits the next leg.
constexpr float waypoint_reward = 0.05F;

/// How often the hint is the place just left. Patrols do that, and chance seldom would.
constexpr float shuttle_share = 0.5F;

}  // namespace

SubgoalTasks::SubgoalTasks(const World& world, const Recipe& recipe, int lanes, Random random)
    : world_(world),
      recipe_(recipe),
      background_(world.alphabet.background()),
      readings_(world.readings(recipe.sensors).size()),
      regions_(world.alphabet.regions()),
      random_(random),
      batch_(world.batch(lanes, recipe.sensors)),
      lanes_(lanes),
      holder_(*batch_, world.actions.size, recipe.hold, recipe.discount) {
  for (const Label label : regions_) single_labels_.push_back(only(label));
  for (const std::string& name : world.alphabet.propositions())
    whole_propositions_.push_back(world.alphabet.having(name));

  if (world.moves_in_lockstep()) batch_->reset_together(random_.fork(0));
  for (const int lane : batch_->every_lane) {
    lanes_[lane].layout_steps = recipe.layout_steps;
    start_episode(lane);
    // So that lanes end at different times.
    lanes_[lane].episode_steps = random_.below(world.horizon);
  }
}

void SubgoalTasks::step(ColumnView actions, Rollout& rollout, int step, float* last_rows,
                        Tally& tally) {
  holder_.play(batch_->every_lane, actions);
  for (const int lane : batch_->every_lane) {
    Lane& own = lanes_[lane];
    const std::size_t row = step * lanes_.size() + lane;
    const Ending ending = batch_->endings[lane];
    if (std::exchange(own.restarting, ending != Ending::none)) {
      rollout.skip(row);
      start_episode(lane);
      continue;
    }
    const int steps = holder_.steps(lane);
    own.subgoal_steps += steps;
    own.episode_steps += steps;
    own.layout_steps += steps;
    tally.world_steps += steps;

    const bool surviving = !own.focus.has_goal() || is_confined(own.focus);
    const bool success = reached(lane);
    const bool harm = !success && violated(lane);
    const bool violation = harm && (!recipe_.summed_cost || has_crashed(lane));
    const bool timed_out =
        own.subgoal_steps >= (surviving ? recipe_.patience / 3 : recipe_.patience);
    const bool episode_over =
        violation ||
        (world_.moves_in_lockstep() ? own.restarting : own.episode_steps >= world_.horizon);

    rollout.discount[row] = holder_.discount(steps);
    rollout.cost[row] = harm ? 1 : 0;
    rollout.reward[row] =
        surviving && !harm ? survival_reward * stillness(lane) * (1 - holder_.discount(steps)) : 0;
    rollout.ending[row] = Ending::none;
    using Event = LifeTable::Event;
    const Event event = success     ? Event::success
                        : violation ? Event::violation
                        : timed_out ? Event::timeout
                                    : Event::none;
    if (!surviving) tally.record(own.subgoal_decisions++, event, own.subgoal_steps);
    if (!success && !timed_out && !episode_over) continue;

    // The critics go on from the hint's subgoal, or from this one if it was only cut short.
    const bool hinted = success && own.focus.hint != nowhere;
    const bool terminated = violation || (success && !hinted);
    Focus sequel = hinted ? follow_hint(lane) : own.focus;
    if (success) rollout.reward[row] = holder_.discount(steps - 1) * (hinted ? waypoint_reward : 1);
    rollout.ending[row] = terminated ? Ending::terminated : Ending::truncated;
    if (!terminated) {
      batch_->attend(lane, sequel);
      batch_->observe({&lane, 1}, last_rows);
      last_rows += readings_;
    }

    if (episode_over) {
      start_episode(lane);
    } else if (hinted) {
      if (sequel.target != nowhere) draw_hint(lane, sequel);
      assign(lane, sequel);
    } else {
      assign(lane, draw_subgoal(lane));
    }
  }
}

/// A robot at rest stays safe for longer than training could show it, so resting pays best.
float SubgoalTasks::stillness(int lane) const {
  const State state = batch_->state(lane);
  return 1 / (1 + 5 * std::sqrt(state[3] * state[3] + state[4] * state[4]));
}

bool SubgoalTasks::reached(int lane) const {
  const Focus& focus = lanes_[lane].focus;
  const bool on_target = focus.target != nowhere && batch_->places[lane] == focus.target;
  return (on_target || focus.reach[batch_->labels[lane]]) && batch_->escaped[lane] == 0;
}

bool SubgoalTasks::violated(int lane) const {
  return has_crashed(lane) || lanes_[lane].focus.avoid[batch_->labels[lane]];
}

bool SubgoalTasks::has_crashed(int lane) const {
  return batch_->escaped[lane] != 0 || batch_->endings[lane] == Ending::terminated;
}

void SubgoalTasks::start_episode(int lane) {
  Lane& own = lanes_[lane];
  if (own.layout_steps >= recipe_.layout_steps) {
    batch_->reset(lane, Random(random_.bits()));
    own.layout_steps = 0;
  } else {
    batch_->restart(lane);
  }
  own.episode_steps = 0;
  assign(lane, draw_subgoal(lane));
}

void SubgoalTasks::assign(int lane, const Focus& focus) {
  lanes_[lane].focus = focus;
  lanes_[lane].subgoal_steps = lanes_[lane].subgoal_decisions = 0;
  batch_->attend(lane, focus);
}

Focus SubgoalTasks::draw_subgoal(int lane) {
  const Label here = batch_->labels[lane];
  const bool inside = background_ && here != background_;
  if (inside && random_.chance(recipe_.stay_share)) return draw_stay(lane);

  Focus focus;
  const bool charted = shows_places(world_, recipe_.sensors);
  const bool last_region = regions_.size() == 1 && inside;
  const bool confined = inside && charted && random_.chance(recipe_.confined_share);
  if (!confined && random_.chance(recipe_.idle_share)) {
    // Nothing to reach.
  } else if (inside && !confined &&
             (random_.chance(recipe_.leave_share) || (last_region && !charted))) {
    focus.reach = only(*background_);
  } else if (charted && (confined || random_.chance(recipe_.place_share) || last_region)) {
    const bool near = confined || random_.chance(0.2F);
    focus.target = batch_->pick_place(lane, near, random_);
    if (!confined) draw_hint(lane, focus);
  } else {
    // The first of two draws that is not the label underfoot.
    Label goal = random_.draw(regions_, 0);
    if (goal == here && regions_.size() > 1) goal = random_.draw(regions_, 1);
    focus.reach = only(goal);
  }
  focus.avoid = draw_avoided(lane, focus.reach);
  if (confined) focus.avoid.set(*background_);
  return focus;
}

/// A hint that is the target itself means that the next job is to stay there.
void SubgoalTasks::draw_hint(int lane, Focus& focus) {
  if (!random_.chance(recipe_.hint_share)) return;
  if (random_.chance(recipe_.stay_share)) {
    focus.hint = focus.target;
  } else if (batch_->places[lane] != nowhere && random_.chance(shuttle_share)) {
    focus.hint = batch_->places[lane];
  } else {
    focus.hint = batch_->pick_place(lane, false, random_);
  }
}

Focus SubgoalTasks::follow_hint(int lane) {
  const Focus& done = lanes_[lane].focus;
  if (done.hint == done.target) return draw_stay(lane);
  // Hazards often outlast a goal, so arriving must not fling the agent into one.
  const LabelSet kept = done.avoid & ~only(batch_->labels[lane]);
  return {.avoid = random_.chance(0.5F) ? kept : draw_avoided(lane, {}), .target = done.hint};
}

/// Stays within the label underfoot, or within one of its propositions.
Focus SubgoalTasks::draw_stay(int lane) {
  const Label here = batch_->labels[lane];
  const std::vector<std::string>& names = world_.alphabet.names(here);
  LabelSet allowed = only(here);
  if (!names.empty() && random_.chance(0.5F))
    allowed = world_.alphabet.having(names[random_.below(names.size())]);
  return {.avoid = world_.alphabet.all() & ~allowed};
}

/// Some labels, or some propositions, other than the goal and the label underfoot.
LabelSet SubgoalTasks::draw_avoided(int lane, const LabelSet& reach) {
  const LabelSet spared = reach | only(batch_->labels[lane]);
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
