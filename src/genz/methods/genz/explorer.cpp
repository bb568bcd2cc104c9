#include "genz/methods/genz/explorer.hpp"

#include <ranges>

#include "genz/nn/kernels.hpp"

namespace genz {
namespace {

/// The share of episodes that explore. Each has its own chance of a burst, between these two, so
/// that some stray far and some outlive a world in which one wrong step is the last.
constexpr float exploring_share = 0.7F;
constexpr float least_burst_chance = 0.005F;
constexpr float most_burst_chance = 0.3F;

/// A burst lasts n decisions or more with chance 1 / n, up to this many.
constexpr float longest_burst = 30;

/// The least tried choice on a label is tried with chance curiosity / √tries, up to the second.
constexpr float curiosity = 3;
constexpr float most_curiosity = 0.2F;

/// An agent has settled in a region once it has stayed for this share of its patience.
constexpr float settling_share = 0.3F;

/// A goal that never fails is practised this often, beside one that always does.
constexpr float least_practice = 0.3F;
constexpr float failure_memory = 0.98F;

/// A goal that seems to be lost is drawn again, up to this many times. Now and then it is kept, so
/// that the belief stays tested.
constexpr int most_redraws = 16;
constexpr float doubt = 0.2F;

}  // namespace

LifeTable::Event event_at(const Percept& percept, const Subgoal& subgoal) {
  if (subgoal.reach[percept.label()]) return LifeTable::Event::success;
  const bool is_harmed = subgoal.avoid[percept.label()] || percept.ending() == Ending::terminated;
  return is_harmed ? LifeTable::Event::violation : LifeTable::Event::none;
}

Subgoal sequel_of(const Subgoal& reached, const Alphabet& alphabet) {
  if (reached.later.any()) return {.reach = reached.later};
  return {.avoid = reached.then_stays ? alphabet.all() & ~reached.reach : reached.avoid};
}

Explorer::Explorer(const World& world, const Recipe& recipe, const GenzPolicy& policy,
                   const LabelSets& subgoals, ReplayBuffer& buffer, Random random)
    : world_(world),
      recipe_(recipe),
      policy_(policy),
      subgoals_(subgoals),
      buffer_(buffer),
      random_(random),
      simulator_(world.make_env(world.copies, false)),
      percepts_(simulator_->percepts()),
      observer_(make_subgoal_observer(world, recipe.sensors, world.copies, recipe.channel_edge)),
      repeat_(recipe.hold, world.copies),
      copies_(world.copies),
      failure_rates_(world.alphabet.size(), 1),
      workspace_(policy.network, world.copies, Workspace::Purpose::collecting),
      rows_(static_cast<std::size_t>(world.copies) * observer_->shape.size()),
      observations_(world.copies, observer_->shape.size(), policy.network.precision()),
      outputs_(policy.network.outputs(), world.copies),
      likeliest_(world.actions.size, world.copies),
      drawn_(world.actions.size, world.copies),
      answers_(world.actions.size, world.copies),
      actions_(world.actions.size, world.copies) {
  restart_all();
}

void Explorer::collect(long decisions, const InputScale* scale, TrainingStatistics& statistics) {
  const std::vector<std::uint8_t> active(copies_.size(), 1);
  while (decisions > 0) {
    // Only a world with no time limit of its own gets past the horizon.
    if (std::ranges::max(copies_, {}, &Copy::episode_steps).episode_steps > world_.horizon)
      restart_all();
    decide(scale);
    simulator_->step(actions_, active);
    for (const int env : percepts_.every_env) {
      if (copies_[env].state == ReplayBuffer::none) {
        start_episode(env);
        continue;
      }
      ++statistics.world_steps;
      ++copies_[env].episode_steps;
      if (repeat_.continues({percepts_, env})) continue;
      end_decision(env, statistics);
      --decisions;
    }
  }
}

void Explorer::restart_all() {
  simulator_->reset_all(Random(random_.bits()));
  for (const int env : percepts_.every_env) start_episode(env);
}

void Explorer::start_episode(int env) {
  copies_[env] = {.explores = random_.chance(exploring_share),
                  .burst_chance = random_.log_uniform(least_burst_chance, most_burst_chance),
                  .visited = only(percepts_.labels[env]),
                  .state = buffer_.add({percepts_, env}, true),
                  .is_deciding = true};
  start_attempt(env);
}

void Explorer::start_attempt(int env) {
  Copy& own = copies_[env];
  const Label here = percepts_.labels[env];
  const LabelSet lost = consequences_ ? consequences_->lost(own.visited, here) : LabelSet();
  int redraws = 0;
  do {
    own.goal = subgoals_.draw_goal(here, random_);
  } while ((own.explores && !random_.chance(std::max(least_practice, failure_rates_[own.goal]))) ||
           (lost[own.goal] && !random_.chance(doubt) && ++redraws < most_redraws));
  const Subgoal subgoal = subgoals_.draw(here, own.goal, random_).avoiding(buffer_.final_labels());
  own.is_scored = !own.explores && is_fair(subgoal, env);
  const LabelSet allowed = world_.alphabet.all() & ~subgoal.avoid;
  const std::optional<Label> blank = world_.alphabet.background();
  own.way_home = subgoal.then_stays ? subgoal : Subgoal();
  if (!subgoal.has_goal() && !(blank && allowed[*blank]))
    own.way_home = {.reach = allowed, .then_stays = true};
  own.steps_at_home = own.attempt_steps = own.attempt_decisions = 0;
  set_subgoal(env, subgoal);
}

void Explorer::set_model(const LabelModel& model) {
  consequences_.emplace(model, world_.alphabet);
  fragile_.reset();
  for (const int one : model.fragile) fragile_ |= world_.alphabet.having(model.propositions[one]);
}

/// Whether `lookahead` might ask for it, and expect it to be done.
bool Explorer::is_fair(const Subgoal& subgoal, int env) const {
  if (!consequences_ || !subgoal.has_goal()) return true;
  const Label here = percepts_.labels[env];
  LabelSet goals =
      subgoal.reach & consequences_->reachable(copies_[env].visited, here, subgoal.avoid);
  if (copies_[env].episode_steps > 0) goals &= ~fragile_;
  return std::ranges::any_of(listed(goals),
                             [&](Label goal) { return !needs_stages(world_, here, goal); });
}

void Explorer::set_subgoal(int env, const Subgoal& subgoal) {
  copies_[env].subgoal = subgoal.avoiding(buffer_.final_labels());
  observer_->set_subgoal({percepts_, env}, copies_[env].subgoal, true);
}

/// A label may be the only place where a choice does anything, as at a door or a loading bay.
void Explorer::try_rare_choice(int env) {
  const ActionDistribution& distribution = policy_.distribution;
  if (distribution.choices() == 0 || !random_.chance(most_curiosity)) return;
  const auto tries = [&](int choice) { return buffer_.count(percepts_.labels[env], choice); };
  const int rarest = std::ranges::min(std::views::iota(0, distribution.choices()), {}, tries);
  const float chance = curiosity / std::sqrt(static_cast<float>(tries(rarest) + 1));
  if (!random_.chance(chance / most_curiosity)) return;
  answers_[distribution.controls()][env] = static_cast<float>(rarest);
  copies_[env].is_random = true;
}

/// As under `FG`, an agent that drifts out of its region goes back, and tries again to stay.
LifeTable::Event Explorer::follow_settling(int env) {
  Copy& own = copies_[env];
  if (event_at({percepts_, env}, own.way_home) == LifeTable::Event::violation ||
      percepts_.endings[env] == Ending::terminated)
    return LifeTable::Event::violation;
  const bool is_home = own.way_home.reach[percepts_.labels[env]];
  own.steps_at_home = is_home ? own.steps_at_home + repeat_.steps(env) : 0;
  set_subgoal(env, is_home ? sequel_of(own.way_home, world_.alphabet) : own.way_home);
  return static_cast<float>(own.steps_at_home) >=
                 settling_share * static_cast<float>(recipe_.patience)
             ? LifeTable::Event::success
             : LifeTable::Event::none;
}

void Explorer::decide(const InputScale* scale) {
  const ActionDistribution& distribution = policy_.distribution;
  if (scale != nullptr) {
    observer_->observe(percepts_, percepts_.every_env, rows_.data());
    scale->apply(rows_, observations_.columns());
    convert(rows_, observations_.precision(), observations_.row());
    workspace_.forward(observations_.row(), outputs_);
    distribution.mode(outputs_, copies_.size(), likeliest_);
    distribution.sample(outputs_, copies_.size(), random_, drawn_);
  }
  for (const int env : percepts_.every_env) {
    Copy& own = copies_[env];
    if (!std::exchange(own.is_deciding, false)) continue;
    repeat_.begin({percepts_, env});
    if (--own.burst_left > 0) continue;
    own.is_random = scale == nullptr || (own.explores && random_.chance(own.burst_chance));
    if (own.is_random) {
      own.burst_left = static_cast<int>(std::min(1 / random_.uniform(), longest_burst));
      distribution.draw_uniformly(random_, answers_.from_row(env));
      continue;
    }
    for (int index = 0; index < answers_.columns(); ++index)
      answers_[index][env] = (own.explores ? drawn_ : likeliest_)[index][env];
    if (own.explores) try_rare_choice(env);
  }
  observer_->decode(percepts_.every_env, answers_, actions_);
}

void Explorer::end_decision(int env, TrainingStatistics& statistics) {
  using Event = LifeTable::Event;
  Copy& own = copies_[env];
  const Percept percept{percepts_, env};
  const int next = buffer_.add(percept, false);
  own.visited.set(percept.label());
  buffer_.link(own.state, answers_.from_row(env),
               {next, repeat_.steps(env), own.is_random, own.subgoal});
  own.is_deciding = percept.ending() == Ending::none;
  own.state = own.is_deciding ? next : ReplayBuffer::none;

  const bool has_goal = own.subgoal.has_goal() || own.way_home.has_goal();
  own.attempt_steps += repeat_.steps(env);
  Event event = own.way_home.has_goal() ? follow_settling(env) : event_at(percept, own.subgoal);
  // A stay that is under way may outlast the patience.
  if (event == Event::none && own.steps_at_home == 0 &&
      own.attempt_steps >= recipe_.patience / (has_goal ? 1 : 4))
    event = Event::timeout;
  if (has_goal && own.is_scored)
    statistics.record(own.attempt_decisions++, event, own.attempt_steps);
  if (event == Event::none) return;
  if (float& rate = failure_rates_[own.goal];
      !own.way_home.has_goal() && own.subgoal.reach[own.goal])
    rate = std::lerp(event == Event::success ? 0.0F : 1.0F, rate, failure_memory);
  start_attempt(env);
}

}  // namespace genz
