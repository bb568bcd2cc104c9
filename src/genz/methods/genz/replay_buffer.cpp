#include "genz/methods/genz/replay_buffer.hpp"

#include "genz/core/error.hpp"

namespace genz {
namespace {

constexpr long most_states = 1 << 19;
constexpr long most_numbers = 1 << 25;  ///< 128 MB, which every checkpoint holds too

/// Room for the decisions that come before training. It has the last number of states for each
/// environment however large they are, so that no decision that is under way loses its own.
constexpr long spare_states = 1 << 13;
constexpr long spare_states_of_env = 256;
constexpr long least_states_of_env = 32;

/// The columns of a checkpoint's table of decisions.
enum Column : std::uint8_t {
  label,
  ending,
  starts,
  next,
  steps,
  is_random,
  then_stays,
  column_count
};

/// What a checkpoint says of each label.
enum Fate : std::uint8_t { unseen, final, survived };

int capacity_for(const WorldSpec& world, long decisions, int envs) {
  const long wanted = 2 * decisions + spare_states + spare_states_of_env * envs;
  const long affordable = most_numbers / (world.measurement_size() + world.alphabet.size());
  return static_cast<int>(
      std::max(std::min({wanted, most_states, affordable}), least_states_of_env * envs));
}

int whole_below(float value, int end, int least = 0) {
  if (value < static_cast<float>(least) || value >= static_cast<float>(end))
    throw InputError("its replay buffer is damaged");
  return static_cast<int>(value);
}

}  // namespace

ReplayBuffer::ReplayBuffer(const WorldSpec& world, long decisions, int envs)
    : world_(world),
      width_(world.measurement_size()),
      action_size_(world.actions.size),
      states_(world.make_percepts(capacity_for(world, decisions, envs))),
      starts_(capacity()),
      decisions_(capacity()),
      actions_(capacity() * action_size_),
      arrivals_(world.alphabet.size()) {}

int ReplayBuffer::add(const Percept& percept, bool starts_episode) {
  const int index = std::exchange(oldest_, (oldest_ + 1) % capacity());
  if (decisions_[index].next != none) unfile(index);
  size_ = std::max(size_, index + 1);
  world_.measure(percept, &states_->readings[index * width_]);
  const Label here = states_->labels[index] = percept.label();
  states_->endings[index] = percept.ending();
  starts_[index] = starts_episode;
  decisions_[index] = {};
  if (percept.ending() != Ending::terminated) survived_labels_.set(here);
  final_labels_[here] = !survived_labels_[here];
  return index;
}

void ReplayBuffer::link(int state, ColumnView action, const Decision& decision) {
  decisions_[state] = decision;
  for (std::size_t index = 0; index < action_size_; ++index)
    actions_[state * action_size_ + index] = *action[static_cast<int>(index)];
  file(state);
}

auto ReplayBuffer::stratum_of(int index) -> std::vector<Stratum>::iterator {
  const std::pair key(state(index).label(),
                      world_.actions.choices > 0 ? static_cast<int>(action(index).back()) : 0);
  const auto found = std::ranges::lower_bound(strata_, key, {}, &Stratum::key);
  return found != strata_.end() && found->key == key ? found : strata_.insert(found, {key});
}

// By age and not in the order of linking, so that load() can give the same order.
void ReplayBuffer::file(int index) {
  const auto turn = [&](int other) { return (other - oldest_ + capacity()) % capacity(); };
  const auto insert = [&](std::deque<int>& states) {
    auto place = states.end();
    while (place != states.begin() && turn(place[-1]) > turn(index)) --place;
    states.insert(place, index);
  };
  insert(stratum_of(index)->states);
  const Label reached = state(decisions_[index].next).label();
  if (reached != state(index).label()) insert(arrivals_[reached]);
}

void ReplayBuffer::unfile(int index) {
  const auto erase = [&](std::deque<int>& states) {
    if (const auto found = std::ranges::find(states, index); found != states.end())
      states.erase(found);
  };
  const auto stratum = stratum_of(index);
  erase(stratum->states);
  if (stratum->states.empty()) strata_.erase(stratum);
  const Label reached = state(decisions_[index].next).label();
  if (reached != state(index).label()) erase(arrivals_[reached]);
}

int ReplayBuffer::draw_arrival(Label label, Random& random) const {
  const std::deque<int>& states = arrivals_[label];
  return states.empty() ? none : states[random.below(states.size())];
}

int ReplayBuffer::draw_evenly(Random& random) const {
  const std::deque<int>& states = strata_[random.below(strata_.size())].states;
  return states[random.below(states.size())];
}

std::size_t ReplayBuffer::count(Label label, int choice) const {
  const auto found = std::ranges::equal_range(strata_, std::pair(label, choice), {}, &Stratum::key);
  return found.empty() ? 0 : found.front().states.size();
}

// A state is older than the one that it leads to, and so is replaced first.
int ReplayBuffer::draw(Random& random) const {
  for (;;) {
    if (const int index = random.below(size_); decisions_[index].next != none) return index;
  }
}

void ReplayBuffer::save(TensorFile& checkpoint) const {
  const auto rows = static_cast<std::size_t>(size_);
  const auto first = [&](const std::vector<float>& values, std::size_t width) {
    return Tensor{{rows, width}, {values.data(), values.data() + rows * width}};
  };
  checkpoint.tensors["replay.states"] = first(states_->readings, width_);
  checkpoint.tensors["replay.actions"] = first(actions_, action_size_);
  const int labels = world_.alphabet.size();
  std::string& subgoals = checkpoint.blobs["replay.subgoals"];
  Tensor& table = checkpoint.tensors["replay.decisions"] = {{rows, column_count}};
  for (int index = 0; index < size_; ++index) {
    const Decision& own = decisions_[index];
    for (const int entry : {int{state(index).label()}, static_cast<int>(state(index).ending()),
                            starts_[index] ? 1 : 0, own.next, own.steps, own.is_random ? 1 : 0,
                            own.subgoal.then_stays ? 1 : 0})
      table.values.push_back(static_cast<float>(entry));
    for (const LabelSet& part : {own.subgoal.reach, own.subgoal.avoid, own.subgoal.later})
      subgoals += part.to_string().substr(label_limit - labels);
  }
  Tensor& fates = checkpoint.tensors["replay.labels"] = {{label_limit}};
  for (int index = 0; index < label_limit; ++index)
    fates.values.push_back(survived_labels_[index] ? survived
                           : final_labels_[index]  ? final
                                                   : unseen);
  checkpoint.tensors["replay.oldest"] = {{1}, {static_cast<float>(oldest_)}};
}

void ReplayBuffer::load(const TensorFile& checkpoint) {
  const std::size_t rows = checkpoint.tensor("replay.decisions").values.size() / column_count;
  size_ = whole_below(static_cast<float>(rows), capacity() + 1, 1);
  oldest_ = whole_below(checkpoint.values("replay.oldest", {1})[0], size_ + 1);
  std::ranges::copy(checkpoint.values("replay.states", {rows, width_}), states_->readings.begin());
  std::ranges::copy(checkpoint.values("replay.actions", {rows, action_size_}), actions_.begin());
  const std::vector<float>& table = checkpoint.values("replay.decisions", {rows, column_count});
  const int labels = world_.alphabet.size();
  const auto subgoals = checkpoint.blobs.find("replay.subgoals");
  if (subgoals == checkpoint.blobs.end() || subgoals->second.size() != 3 * rows * labels)
    throw InputError("its replay buffer is damaged");
  const auto subgoal_part = [&](std::size_t part) {
    return LabelSet(subgoals->second, part * labels, labels);
  };
  for (int index = 0; index < size_; ++index) {
    const float* row = &table[static_cast<std::size_t>(index) * column_count];
    states_->labels[index] = static_cast<Label>(whole_below(row[label], labels));
    states_->endings[index] =
        static_cast<Ending>(whole_below(row[ending], static_cast<int>(Ending::skipped)));
    decisions_[index] = {whole_below(row[next], size_, none),
                         whole_below(row[steps], horizon_limit),
                         row[is_random] != 0,
                         {.reach = subgoal_part(3 * index),
                          .avoid = subgoal_part(3 * index + 1),
                          .then_stays = row[then_stays] != 0,
                          .later = subgoal_part(3 * index + 2)}};
    starts_[index] = row[starts] != 0;
    if (world_.actions.choices > 0) whole_below(action(index).back(), world_.actions.choices);
  }
  oldest_ %= capacity();
  for (int turn = 0; turn < size_; ++turn) {
    const int index = (oldest_ + turn) % size_;
    if (decisions_[index].next == none) continue;
    if ((decisions_[index].next - oldest_ + size_) % size_ <= turn)  // an episode would never end
      throw InputError("its replay buffer is damaged");
    file(index);
  }
  if (strata_.empty()) throw InputError("its replay buffer is empty");
  const std::vector<float>& fates = checkpoint.values("replay.labels", {label_limit});
  for (int index = 0; index < labels; ++index) {
    final_labels_[index] = fates[index] == float{final};
    survived_labels_[index] = fates[index] == float{survived};
  }
}

}  // namespace genz
