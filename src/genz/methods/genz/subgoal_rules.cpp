#include "genz/methods/genz/subgoal_rules.hpp"

namespace genz {
namespace {

/// What staying safe forever is worth, when that is the job. Reaching a goal is worth 1.
constexpr float survival_reward = 0.5F;

/// A waypoint that has a next one earns this, and the value of going on to that. The policy thus
/// learns to arrive in the way that suits the next leg.
constexpr float waypoint_reward = 0.05F;

/// How often the next waypoint is the place just left: common under `GF`, but rare by chance.
constexpr float shuttle_share = 0.5F;

/// With `avoid_all`, how often a subgoal avoids every label but its goal and the present one.
constexpr float avoid_all_share = 0.8F;

/// A robot at rest stays safe for longer than training could show it, so resting pays best.
float stillness(const Percept& percept) {
  return 1 / (1 + 5 * percept.speed());
}

bool has_reached(const Percept& percept, const Subgoal& subgoal) {
  const bool on_waypoint = subgoal.waypoint != nowhere && percept.place() == subgoal.waypoint;
  return (on_waypoint || subgoal.reach[percept.label()]) && percept.ending() != Ending::escaped;
}

}  // namespace

SubgoalRules::SubgoalRules(const WorldSpec& world, const Recipe& recipe)
    : pools{world.alphabet.regions()},
      world_(world),
      recipe_(recipe),
      background_(world.alphabet.background()) {
  for (const Label label : pools.regions) pools.single_labels.push_back(only(label));
  for (const std::string& name : world.alphabet.propositions())
    pools.whole_propositions.push_back(world.alphabet.having(name));

  const auto* regions = std::get_if<RegionSensor>(&world.sensor);
  if (regions == nullptr || !recipe.avoid_all) return;
  places_by_label_.resize(world.alphabet.size());
  for (int place = 0; place < regions->place_count(); ++place)
    places_by_label_[regions->label_of(place)].push_back(place);
  std::erase(places_by_label_, std::vector<int>());
}

SubgoalRules::Verdict SubgoalRules::judge(const Percept& percept, const RepeatedSteps& played,
                                          bool out_of_time, Attempt& attempt, Random& random) {
  const Subgoal& subgoal = attempt.subgoal;
  const int steps = played.steps(percept.env);
  attempt.steps += steps;

  const bool surviving = !subgoal.has_goal() || (background_ && subgoal.avoid[*background_]);
  const bool crashed =
      percept.ending() == Ending::escaped || percept.ending() == Ending::terminated;
  const bool success = has_reached(percept, subgoal);
  const bool harm = !success && (crashed || subgoal.avoid[percept.label()]);
  const bool violation = harm && (!recipe_.summed_cost || crashed);
  const bool timed_out = attempt.steps >= (surviving ? recipe_.patience / 3 : recipe_.patience);

  using Event = LifeTable::Event;
  Verdict verdict{.cost = harm ? 1.0F : 0,
                  .event = success     ? Event::success
                           : violation ? Event::violation
                           : timed_out ? Event::timeout
                                       : Event::none,
                  .has_goal = !surviving,
                  .goes_on = success && subgoal.next_waypoint != nowhere,
                  .needs_reset = violation || out_of_time};
  if (success) {
    verdict.reward = played.discount(steps - 1) * (verdict.goes_on ? waypoint_reward : 1);
  } else if (surviving && !harm) {
    verdict.reward = survival_reward * stillness(percept) * (1 - played.discount(steps));
  }

  // The critics go on from the next waypoint's subgoal, or from this one if it was cut short.
  if (violation || (success && !verdict.goes_on)) {
    verdict.ending = Ending::terminated;
  } else if (success || timed_out || out_of_time) {
    verdict.ending = Ending::truncated;
  }
  if (verdict.goes_on) attempt.subgoal = go_on_to_next_waypoint(percept, subgoal, random);
  return verdict;
}

Subgoal SubgoalRules::draw_sequel(const Percept& percept, const Attempt& attempt,
                                  const Verdict& verdict, Random& random) {
  if (!verdict.goes_on) return draw(percept, random);
  Subgoal sequel = attempt.subgoal;
  if (sequel.waypoint != nowhere) draw_next_waypoint(percept, sequel, random);
  return sequel;
}

Subgoal SubgoalRules::draw(const Percept& percept, Random& random) {
  const Label here = percept.label();
  const bool inside = background_ && here != background_;
  if (inside && random.chance(recipe_.stay_share)) return draw_stay(percept, random);

  Subgoal subgoal;
  const bool has_waypoints = shows_waypoints(world_, recipe_.sensors);
  const bool last_region = pools.regions.size() == 1 && inside;
  const bool confined = inside && has_waypoints && random.chance(recipe_.confined_share);
  if (!confined && random.chance(recipe_.idle_share)) {
    // Nothing to reach.
  } else if (inside && !confined &&
             (random.chance(recipe_.leave_share) || (last_region && !has_waypoints))) {
    subgoal.reach = only(*background_);
  } else if (has_waypoints && (confined || random.chance(recipe_.place_share) || last_region)) {
    const bool near = confined || random.chance(0.2F);
    subgoal.waypoint = draw_place(percept, near, random);
    if (!confined) draw_next_waypoint(percept, subgoal, random);
  } else {
    // The first of two draws that is not the current label.
    Label goal = random.draw(pools.regions, 0);
    if (goal == here && pools.regions.size() > 1) goal = random.draw(pools.regions, 1);
    subgoal.reach = only(goal);
  }
  subgoal.avoid = draw_avoided(percept, subgoal.reach, random);
  if (confined) subgoal.avoid.set(*background_);
  return subgoal;
}

/// With `avoid_all`, a label that has many places is no likelier than one that has few. It is its
/// world's hazard, and could seldom be avoided if the agent were usually standing in it.
int SubgoalRules::draw_place(const Percept& percept, bool near, Random& random) const {
  if (places_by_label_.empty() || near) return world_.random_place(percept, near, random);
  const std::vector<int>& places = places_by_label_[random.below(places_by_label_.size())];
  return places[random.below(places.size())];
}

/// A next waypoint that is the waypoint itself means that the next job is to stay there.
void SubgoalRules::draw_next_waypoint(const Percept& percept, Subgoal& subgoal,
                                      Random& random) const {
  if (!random.chance(recipe_.hint_share)) return;
  if (random.chance(recipe_.stay_share)) {
    subgoal.next_waypoint = subgoal.waypoint;
  } else if (percept.place() != nowhere && random.chance(shuttle_share)) {
    subgoal.next_waypoint = percept.place();
  } else {
    subgoal.next_waypoint = draw_place(percept, false, random);
  }
}

Subgoal SubgoalRules::go_on_to_next_waypoint(const Percept& percept, const Subgoal& done,
                                             Random& random) {
  if (done.next_waypoint == done.waypoint) return draw_stay(percept, random);
  // Hazards often outlast a goal, so arriving must not fling the agent into one.
  const LabelSet kept = done.avoid & ~only(percept.label());
  return {.avoid = random.chance(0.5F) ? kept : draw_avoided(percept, {}, random),
          .waypoint = done.next_waypoint};
}

/// Stays within the current label, or within one of its propositions.
Subgoal SubgoalRules::draw_stay(const Percept& percept, Random& random) const {
  const Label here = percept.label();
  const std::vector<std::string>& names = world_.alphabet.names(here);
  LabelSet allowed = only(here);
  if (!names.empty() && random.chance(0.5F))
    allowed = world_.alphabet.having(names[random.below(names.size())]);
  return {.avoid = world_.alphabet.all() & ~allowed};
}

/// Some labels, or some propositions, other than the goal and the current label.
LabelSet SubgoalRules::draw_avoided(const Percept& percept, const LabelSet& reach, Random& random) {
  const LabelSet spared = reach | only(percept.label());
  if (recipe_.avoid_all && random.chance(avoid_all_share))
    return world_.alphabet.all() & ~spared & ~(background_ ? only(*background_) : LabelSet());
  std::vector<LabelSet>& choices =
      random.chance(0.5F) ? pools.single_labels : pools.whole_propositions;
  int wanted = recipe_.avoid_any_subset ? label_limit : random.below(recipe_.most_avoided + 1);
  LabelSet avoid;
  for (std::size_t index = 0; index < choices.size() && wanted > 0; ++index) {
    const LabelSet more = random.draw(choices, index) & ~spared;
    if (more.none() || (recipe_.avoid_any_subset && random.chance(0.5F))) continue;
    avoid |= more;
    --wanted;
  }
  return avoid;
}

}  // namespace genz
