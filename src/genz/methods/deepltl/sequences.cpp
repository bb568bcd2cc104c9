#include "genz/methods/deepltl/sequences.hpp"

#include <ranges>

#include "genz/logic/sampler.hpp"

namespace genz {
namespace {

struct Stage {
  ChainShape shape;
  float threshold = 0;
  float stay_share = 0;
  int stay_steps = 0;
};

const std::vector<Stage> grid_stages{{{{1, 1}, {1, 1}, {1, 1}}, 0.95F},
                                     {{{1, 1}, {1, 2}, {0, 2}}, 0.95F},
                                     {{{2, 2}, {1, 2}, {1, 2}}, 0.95F},
                                     {{{3, 3}, {1, 2}, {0, 3}}}};

const std::vector<Stage> zone_stages{
    {{{1, 1}, {1, 1}, {0, 0}}, 0.8F},           {{{2, 2}, {1, 1}, {0, 0}}, 0.95F},
    {{{1, 1}, {1, 1}, {1, 1}}, 0.95F},          {{{2, 2}, {1, 1}, {1, 1}}, 0.9F},
    {{{1, 1}, {1, 2}, {0, 2}}, 0.9F, 0.6F, 30}, {{{2, 2}, {1, 2}, {1, 2}}, 0.9F, 0.2F, 60},
    {{{3, 3}, {1, 2}, {0, 3}}, 0, 0.2F, 60}};

/// These follow the labels' own tokens.
enum Token : std::uint8_t { jump_token, empty_token, extra_tokens };

constexpr std::array gates{"reset", "update", "candidate"};

}  // namespace

std::vector<float> SequenceSpace::thresholds(bool on_grid) {
  std::vector<float> result;
  for (const Stage& stage : on_grid ? grid_stages : zone_stages) result.push_back(stage.threshold);
  result.pop_back();
  return result;
}

std::vector<Block> SequenceSpace::blocks(int width, int labels) {
  std::vector<Block> result = joined({{{"tokens", labels + extra_tokens, width, 1}},
                                      affine_blocks("set.0", width, width),
                                      affine_blocks("set.1", width, width, 1.4F)});
  for (const std::string gate : gates)
    result = joined({result, affine_blocks(gate + ".input", 2 * width, width),
                     affine_blocks(gate + ".state", width, width)});
  return result;
}

SequenceSpace::SequenceSpace(const ConditionedPolicy& policy)
    : policy_(policy), regions_(policy.alphabet.regions()) {}

int SequenceSpace::set_of(const LabelSet& labels) {
  const auto [entry, added] = set_numbers_.try_emplace(labels, sets_.size());
  if (added) sets_.push_back(labels);
  return entry->second;
}

int SequenceSpace::prepend(const Pair& pair, int rest, int shown_as) {
  const int reach = set_of(pair.reach);
  const int avoid = set_of(pair.avoid);
  const auto [entry, added] =
      link_numbers_.try_emplace({reach, avoid, rest, shown_as}, links_.size());
  if (added)
    links_.push_back({reach, avoid, rest, shown_as >= 0 ? shown_as : entry->second,
                      rest >= 0 ? links_[rest].length + 1 : 1});
  return entry->second;
}

int SequenceSpace::task_of(const Sequence& sequence) {
  int task = solved;
  for (const Pair& pair : sequence | std::views::reverse) task = prepend(pair, task);
  return task;
}

LabelSet SequenceSpace::labels_of(const std::vector<int>& regions) const {
  LabelSet labels;
  for (const int region : regions) labels.set(regions_[region]);
  return labels;
}

int SequenceSpace::draw(int stage, Random& random) {
  const Stage& own = (policy_.is_on_grid() ? grid_stages : zone_stages).at(stage);
  if (random.chance(own.stay_share)) return draw_stay(own.stay_steps, own.shape.avoid.most, random);
  Sequence sequence;
  for (const Leg& leg : sample_chain(own.shape, static_cast<int>(regions_.size()), random))
    sequence.push_back({labels_of(leg.reach), labels_of(leg.avoid)});
  return task_of(sequence);
}

/// ε, and then one pair many times over, which the network sees only once.
int SequenceSpace::draw_stay(int steps, int most_avoided, Random& random) {
  const Leg leg = sample_chain({{1, 1}, {1, 1}, {0, most_avoided}},
                               static_cast<int>(regions_.size()), random)[0];
  const Pair stay{labels_of(leg.reach), policy_.alphabet.all() & ~labels_of(leg.reach)};
  const Pair approach{{}, labels_of(leg.avoid)};
  const int once = prepend(stay, solved);
  int task = once;
  for (int step = 0; step < steps; step += policy_.settings.hold) task = prepend(stay, task, once);
  return prepend(approach, task, prepend(approach, once));
}

int SequenceSpace::next(int task, Label label) {
  const Link& link = links_[task];
  return sets_[link.avoid][label] ? failed : sets_[link.reach][label] ? link.rest : task;
}

int SequenceSpace::jump(int task, Label label) {
  const Link& link = links_[task];
  return sets_[link.reach].none() && link.rest >= 0 && !sets_[links_[link.rest].avoid][label]
             ? link.rest
             : failed;
}

std::vector<int> SequenceSpace::tasks_for(const Mission& mission, const Alphabet& /*names*/) {
  const LimitAutomaton automaton(mission);
  std::vector<int> tasks;
  for (const Sequence& sequence : accepting_sequences(automaton, automaton.start())) {
    if (sequence.size() > 1)
      tasks.push_back(task_of(sequence));  // one pair is a skill, not a formula
  }
  return tasks;
}

// A set is ρ(Σ tokens). A GRU reads ρ(reach) ‖ ρ(avoid) from the last pair to the first, so the
// lists of one length take one step together, from the states of their tails.
Tape::Table SequenceSpace::encode(Tape& tape, std::span<const int> tasks) {
  std::vector<std::vector<int>> by_length;
  std::unordered_map<int, int> rows;  // of a task, among those of its length
  for (const int whole : tasks) {
    by_length.resize(std::max<std::size_t>(by_length.size(), links_[whole].length));
    for (int task = whole; task >= 0 && !rows.contains(task); task = links_[task].rest) {
      std::vector<int>& peers = by_length[links_[task].length - 1];
      rows[task] = static_cast<int>(peers.size());
      peers.push_back(task);
    }
  }

  const int labels = policy_.alphabet.size();
  const auto encode_sets = [&](const std::vector<int>& peers, int Link::* field, Token if_empty) {
    Tape::Links members;
    for (int row = 0; row < std::ssize(peers); ++row) {
      const LabelSet& set = sets_[links_[peers[row]].*field];
      for (const Label label : listed(set)) members.add(label, row);
      if (set.none()) members.add(labels + if_empty, row);
    }
    const Tape::Table sums =
        tape.route(tape.weights("tokens"), members, static_cast<int>(peers.size()));
    return tape.apply(Curve::relu,
                      tape.affine(tape.apply(Curve::relu, tape.affine(sums, "set.0")), "set.1"));
  };

  std::vector<Tape::Table> states{tape.blank(1, policy_.settings.width)};
  std::vector<int> first_rows{1};
  for (const std::vector<int>& peers : by_length) {
    std::vector<int> tails;
    for (const int task : peers)
      tails.push_back(links_[task].rest >= 0 ? rows[links_[task].rest] : 0);
    const Tape::Table state = tape.pick(states.back(), tails);
    const Tape::Table reach = encode_sets(peers, &Link::reach, jump_token);
    const Tape::Table input = tape.beside(reach, encode_sets(peers, &Link::avoid, empty_token));
    const auto gate = [&](const std::string& name) {
      const Tape::Table from_input = tape.affine(input, name + ".input");
      return tape.apply(Curve::sigmoid, tape.add(from_input, tape.affine(state, name + ".state")));
    };
    const Tape::Table reset = gate("reset");
    const Tape::Table recalled = tape.multiply(reset, tape.affine(state, "candidate.state"));
    const Tape::Table candidate =
        tape.apply(Curve::tanh, tape.add(tape.affine(input, "candidate.input"), recalled));
    const Tape::Table update = gate("update");
    states.push_back(tape.add(candidate, tape.multiply(update, tape.subtract(state, candidate))));
    first_rows.push_back(first_rows.back() + static_cast<int>(peers.size()));
  }
  std::vector<int> wanted;
  for (const int task : tasks) wanted.push_back(first_rows[links_[task].length - 1] + rows[task]);
  return tape.pick(tape.stack(states), wanted);
}

}  // namespace genz
