#include "genz/logic/monitor.hpp"

#include <algorithm>

#include "genz/logic/numbering.hpp"

namespace genz {
namespace {

void check_size(int states, std::size_t work) {
  if (states > state_limit || work > 25 * edge_limit) {
    throw InputError("the formula's monitor is too large: the limit is {} states", state_limit);
  }
}

}  // namespace

Subsets::Subsets(const Automaton& automaton) : labels(automaton.labels()) {
  Numbering number;
  number({});
  number({0});
  Numbering::Key reached;
  std::size_t work = 0;
  for (int state = 0; state < number.size(); ++state) {
    members.push_back(number.key(state));
    for (int label = 0; label < labels; ++label) {
      reached.clear();
      for (const int member : members.back()) {
        for (const Edge& edge : automaton.next(member, label)) reached.push_back(edge.target);
      }
      check_size(number.size(), work += 25 + 4 * reached.size());
      std::ranges::sort(reached);
      reached.erase(std::unique(reached.begin(), reached.end()), reached.end());
      table.push_back(number(reached));
    }
  }
}

// What may still follow depends only on the subset of `accepts`. So each subset is one state, and
// the first trace that reaches it decides whether it is `satisfied`.
Monitor::Monitor(const Automaton& accepts, const std::vector<const Automaton*>& refutations,
                 std::uint64_t recurrences)
    : subsets_(accepts), subset_of_{Subsets::empty, Subsets::empty, Subsets::initial} {
  std::vector<Subsets> doubts;
  doubts.reserve(refutations.size());
  for (const Automaton* refutes : refutations) doubts.emplace_back(*refutes);
  check_size(0, 10 * subsets_.members.size() * doubts.size());

  constexpr int unknown = -1;
  std::vector<int> state_of(subsets_.members.size(), unknown);
  state_of[Subsets::empty] = violated;
  const auto is_irrefutable = [](const Automaton* refutes) { return refutes->next(0).empty(); };
  state_of[Subsets::initial] =
      std::ranges::all_of(refutations, is_irrefutable) ? satisfied : initial;

  // For each state, the subset of each refutation after that first trace.
  std::vector<std::vector<int>> doubted(initial + 1, std::vector(doubts.size(), Subsets::initial));
  table_.assign(accepts.labels(), violated);
  table_.insert(table_.end(), accepts.labels(), satisfied);
  for (int state = initial; state < states(); ++state) {
    for (int label = 0; label < accepts.labels(); ++label) {
      const int subset = subsets_.next(subset_of_[state], label);
      if (state_of[subset] == unknown) {
        std::vector<int> left = doubted[state];
        for (std::size_t part = 0; part < left.size(); ++part)
          left[part] = doubts[part].next(left[part], label);
        const bool settled = std::ranges::count(left, Subsets::empty) == std::ssize(left);
        state_of[subset] = settled ? satisfied : states();
        if (!settled) {
          subset_of_.push_back(subset);
          doubted.push_back(std::move(left));
        }
      }
      table_.push_back(state_of[subset]);
    }
  }
  holding_ = repeatable(accepts, 0);
  keeping_ = recurrences == 0 ? holding_ : repeatable(accepts, recurrences);
  find_restarts(accepts);
  find_stable_states();
}

LabelSet Monitor::violating(int state) const {
  LabelSet labels;
  for (int label = 0; label < subsets_.labels; ++label)
    labels[label] = next(state, label) == violated;
  return labels;
}

std::vector<LabelSet> Monitor::repeatable(const Automaton& accepts, std::uint64_t waived) const {
  std::vector<LabelSet> of_run(accepts.states());
  for (int label = 0; label < accepts.labels(); ++label) {
    const std::vector<bool> live = accepts.live(label, waived);
    for (int run = 0; run < accepts.states(); ++run) of_run[run][label] = live[run];
  }
  std::vector<LabelSet> result(states());
  for (int state = 0; state < states(); ++state) {
    for (const int run : runs(state)) result[state] |= of_run[run];
  }
  result[satisfied] = first_labels(accepts.labels());
  return result;
}

// A label restarts when some runs are on accepting cycles, and it leaves none of them on one.
void Monitor::find_restarts(const Automaton& accepts) {
  const std::vector<bool> recurrent = accepts.recurrent();
  std::vector<LabelSet> surviving(accepts.states());
  for (int run = 0; run < accepts.states(); ++run) {
    for (int label = 0; label < accepts.labels() && recurrent[run]; ++label) {
      surviving[run][label] = std::ranges::any_of(
          accepts.next(run, label), [&](const Edge& edge) { return recurrent[edge.target]; });
    }
  }
  restarting_.resize(states());
  for (int state = 0; state < states(); ++state) {
    LabelSet survived;
    for (const int run : runs(state)) survived |= surviving[run];
    if (survived.any()) restarting_[state] = first_labels(accepts.labels()) & ~survived;
  }
}

// Instability spreads backward from each step that would interrupt holding.
void Monitor::find_stable_states() {
  stable_.assign(states(), true);
  std::vector<std::vector<int>> sources(states());
  std::vector<int> unstable;
  for (int state = initial; state < states(); ++state) {
    for (int label = 0; label < subsets_.labels; ++label) {
      const int target = next(state, label);
      if (target < initial) continue;
      if (target != state) sources[target].push_back(state);
      if (!keeping_[target][label] || restarting_[state][label]) stable_[state] = false;
    }
    if (!stable_[state]) unstable.push_back(state);
  }
  for (std::size_t index = 0; index < unstable.size(); ++index) {
    for (const int source : sources[unstable[index]]) {
      if (stable_[source]) unstable.push_back(source);
      stable_[source] = false;
    }
  }
}

}  // namespace genz
