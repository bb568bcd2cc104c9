#include "genz/methods/genz/subgoal_replay.hpp"

#include <numeric>

#include "genz/methods/genz/model_fit.hpp"

namespace genz {
namespace {

/// Before any learning: this many decisions in all, and this many in each copy.
constexpr long first_decisions = 2048;
constexpr long first_decisions_of_copy = 48;
constexpr int scale_samples = 4096;

/// Arrivals on a label are drawn at least this often, within the second share for all labels. That
/// flatters a random world's odds of them, but only while they are rarer than this.
constexpr float least_arrival_share = 0.005F;
constexpr float most_arrivals = 0.1F;

/// The share of the draws that favour rare labels and choices.
constexpr float even_share = 0.2F;

/// How often a decision is judged against the subgoal that it was made for.
constexpr float own_goal_share = 0.4F;

/// Its return then runs for up to this many decisions. An agent that is stuck behind a wall loses
/// little in one, which a critic is slow to notice.
constexpr int longest_return = 6;

/// Reaching a goal is worth 1, and lingering beside it for ever this much, which draws the agent
/// along the channels. It could also keep it behind a wall, so it has halved once the goal has been
/// found this often.
constexpr float nearness_reward = 0.1F;
constexpr float familiar_arrivals = 100;

/// What staying safe for ever is worth, when that is the job: this, and up to twice as much more
/// where the channel of the region to stay in is strongest.
constexpr float lasting_reward = 0.25F;

/// For reaching a goal whose worth lies in what follows, however that goes.
constexpr float passing_reward = 0.03F;

/// A later goal whose value is this or more has been kept in full. Its own value would be too faint
/// to learn from where it is far.
constexpr float kept_value = 0.1F;

/// With continuous controls, the cost of entering a label that is to be avoided, where ending the
/// episode costs 1. What ends it has no channel, so its risk is learned late and low, and needs the
/// greater weight.
constexpr float hazard_cost = 0.6F;

}  // namespace

SubgoalReplay::SubgoalReplay(const World& world, const Recipe& recipe, const GenzPolicy& policy)
    : world_(world),
      recipe_(recipe),
      policy_(policy),
      subgoals_(world.alphabet, recipe),
      buffer_(world, recipe.learner.decisions + recipe.learner.batch(), world.copies) {
  for (int shard = 0; shard < recipe.learner.shards; ++shard)
    observers_.push_back(make_subgoal_observer(world, recipe.sensors, 0, recipe.channel_edge));
}

void SubgoalReplay::warm_up(Random random, InputScale& scale) {
  start_worlds(random.fork(0));
  TrainingStatistics ignored;
  explorer_->collect(std::max(first_decisions, first_decisions_of_copy * world_.copies), nullptr,
                     ignored);
  LabelModel model = fit_model();
  model.fragile.resize(model.propositions.size());  // all of them, so that `later` gets a scale
  std::iota(model.fragile.begin(), model.fragile.end(), 0);
  subgoals_.set_model(model);
  const int row_size = policy_.network.architecture().input.size();
  Transitions sample(scale_samples, row_size, world_.actions.size);
  draw(0, random, scale, sample);
  scale.fit(sample.next_observations, row_size);
}

void SubgoalReplay::start_worlds(Random random) {
  explorer_.emplace(world_, recipe_, policy_, subgoals_, buffer_, random);
  decisions_to_update_ = 0;
}

LabelModel SubgoalReplay::fit_model() const {
  return fit_label_model(buffer_, world_.alphabet, recipe_.patience);
}

void SubgoalReplay::update_model() {
  const LabelModel model = fit_model();
  explorer_->set_model(model);
  subgoals_.set_model(model);
  decisions_to_update_ = buffer_.size() / 8;
}

void SubgoalReplay::collect(long decisions, const InputScale& scale,
                            TrainingStatistics& statistics) {
  if (decisions_to_update_ <= 0) update_model();
  decisions_to_update_ -= decisions;
  explorer_->collect(decisions, &scale, statistics);
  for (const std::string& name : world_.alphabet.propositions()) {
    const LabelSet labels = world_.alphabet.having(name);
    statistics.unfound_goals += labels.any() && (labels & buffer_.seen_labels()).none() ? 1 : 0;
  }
}

std::pair<int, Subgoal> SubgoalReplay::draw_state(Random& random) const {
  const auto labels = static_cast<float>(world_.alphabet.size());
  const auto rare = static_cast<Label>(random.below(world_.alphabet.size()));
  const float lack =
      std::min(least_arrival_share, most_arrivals / labels) -
      static_cast<float>(buffer_.arrivals(rare)) / static_cast<float>(buffer_.size());
  const int arrival =
      random.chance(lack * labels) ? buffer_.draw_arrival(rare, random) : ReplayBuffer::none;
  const int index = arrival != ReplayBuffer::none ? arrival
                    : random.chance(even_share)   ? buffer_.draw_evenly(random)
                                                  : buffer_.draw(random);
  const bool is_own = random.chance(own_goal_share);
  if (is_own && index != arrival) return {index, buffer_.decision(index).subgoal};
  const Label here = buffer_.state(index).label();
  return {index, subgoals_.draw(here, is_own ? rare : subgoals_.draw_goal(here, random), random)};
}

std::pair<int, int> SubgoalReplay::follow(int index, const Subgoal& subgoal) const {
  int steps = 0;
  for (int count = 1;; ++count) {
    steps += buffer_.decision(index).steps;
    index = buffer_.decision(index).next;
    const ReplayBuffer::Decision& next = buffer_.decision(index);
    if (count == longest_return || next.next == ReplayBuffer::none || next.is_random ||
        next.subgoal != subgoal ||
        event_at(buffer_.state(index), subgoal) != LifeTable::Event::none)
      return {steps, index};
  }
}

float SubgoalReplay::novelty(const LabelSet& goal) const {
  float arrivals = 0;
  for (int label = 0; label < world_.alphabet.size(); ++label)
    arrivals += goal[label] ? static_cast<float>(buffer_.arrivals(static_cast<Label>(label))) : 0;
  return familiar_arrivals / (familiar_arrivals + arrivals);
}

void SubgoalReplay::draw(int shard, Random& random, const InputScale& scale,
                         Transitions& batch) const {
  using Event = LifeTable::Event;
  SubgoalObserver& observer = *observers_[shard];
  const std::size_t size = observer.shape.size();
  const float usual_nearness = observer.nearness(scale.shift.data());
  const float step_rate = std::log(recipe_.discount) / static_cast<float>(recipe_.hold);

  for (int row = 0; row < batch.count; ++row) {
    const auto [index, drawn] = draw_state(random);
    const Subgoal subgoal = drawn.avoiding(final_labels());
    const auto [steps, last] = follow(index, subgoal);
    const Percept now = buffer_.state(index);
    const Percept next = buffer_.state(last);
    const Event event = event_at(next, subgoal);

    const bool has_arrived = event == Event::success;
    float* next_row = &batch.next_observations[row * size];
    observer.preview(now, subgoal, &batch.observations[row * size]);
    observer.preview(
        next, has_arrived ? sequel_of(subgoal, world_.alphabet).avoiding(final_labels()) : subgoal,
        next_row);

    const float discount = std::exp(step_rate * static_cast<float>(steps));
    const float nearness = observer.nearness(next_row);
    const float pull = nearness > 0 ? nearness / (nearness + usual_nearness) : 0;
    const bool has_sequel = subgoal.then_stays || subgoal.later.any();
    const float arrival = has_sequel ? passing_reward : 1;
    const float perfect_stay = lasting_reward * (1 + 2 * pull);
    const float lingering =
        subgoal.has_goal() ? nearness_reward * novelty(subgoal.reach) * pull : perfect_stay;

    // A goal to stay in is worth the stay, scaled so that a perfect one is worth what any goal is.
    // One with a later goal is worth that goal from where it arrives, scaled likewise.
    // After another goal the risk goes on, since hazards often outlast it. Either way, the agent
    // learns to arrive so that it can stop.
    const auto carries_on = [&](bool after_arrival) {
      const bool goes_on = event == Event::none || (has_arrived && after_arrival);
      return goes_on && next.ending() != Ending::terminated ? discount : 0;
    };
    const auto set = [&](int column, float value) { batch.columns[column][row] = value; };
    set(Transitions::reward, has_arrived            ? discount * arrival
                             : event == Event::none ? (1 - discount) * lingering
                                                    : 0);
    set(Transitions::cost, event != Event::violation ? 0
                           : next.ending() == Ending::terminated || world_.actions.controls() == 0
                               ? 1
                               : hazard_cost);
    set(Transitions::value_discount,
        carries_on(has_sequel) *
            (has_arrived ? (1 - arrival) / (subgoal.then_stays ? perfect_stay : kept_value) : 1));
    set(Transitions::risk_discount, carries_on(!has_sequel));
    for (int column = Transitions::first_action; const float number : buffer_.action(index))
      set(column++, number);
  }
}

}  // namespace genz
