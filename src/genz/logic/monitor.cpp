#include "genz/logic/monitor.hpp"

#include <algorithm>
#include <array>

#include "genz/logic/numbering.hpp"

namespace genz {
namespace {

void check_size(int states, std::size_t work) {
  if (states > state_limit || work > 25 * edge_limit) {
    throw InputError("the formula's monitor is too large: the limit is {} states", state_limit);
  }
}

/// Whether some continuation leaves each state with no run.
std::vector<bool> can_empty(const Subsets& subsets) {
  // That is an accepting run of the same table, when only the empty set has a mark.
  Automaton marked(subsets.labels, 1);
  for (const int target : subsets.table) {
    marked.add({target, target == Subsets::empty ? 1U : 0U});
    marked.end_cell();
  }
  return marked.live();
}

}  // namespace

std::string_view name_of(Outcome outcome) {
  return std::array{"satisfied", "violated", "holding", "pending"}[static_cast<int>(outcome)];
}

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

Monitor::Monitor(const Automaton& accepts, const std::vector<const Automaton*>& refutations)
    : subsets_(accepts) {
  std::vector<Subsets> doubts;
  std::vector<std::vector<bool>> can_settle;
  for (const Automaton* refutes : refutations)
    can_settle.push_back(can_empty(doubts.emplace_back(*refutes)));

  // A key is the subset of `accepts`, and then that of each refutation. Once one of those can
  // never be ruled out, `satisfied` is out of reach and they are all dropped.
  Numbering number;
  number({Subsets::empty});
  number({});
  number(Numbering::Key(1 + doubts.size(), Subsets::initial));
  Numbering::Key key;
  const auto successor = [&](const Numbering::Key& from, int label) {
    if (from.empty()) return satisfied;
    key.assign(1, subsets_.next(from[0], label));
    if (key[0] == Subsets::empty) return violated;
    bool settled = from.size() > 1;
    for (std::size_t part = 0; part + 1 < from.size(); ++part) {
      key.push_back(doubts[part].next(from[part + 1], label));
      if (!can_settle[part][key.back()]) return number({key[0]});
      settled = settled && key.back() == Subsets::empty;
    }
    return settled ? satisfied : number(key);
  };
  for (int state = 0; state < number.size(); ++state) {
    const Numbering::Key& from = number.key(state);
    check_size(number.size(), 25 * table_.size());
    subset_of_.push_back(from.empty() ? Subsets::empty : from[0]);
    for (int label = 0; label < accepts.labels(); ++label) table_.push_back(successor(from, label));
  }
  find_holding(accepts);
}

LabelSet Monitor::violating(int state) const {
  LabelSet labels;
  for (int label = 0; label < subsets_.labels; ++label)
    labels[label] = next(state, label) == violated;
  return labels;
}

void Monitor::find_holding(const Automaton& accepts) {
  std::vector<LabelSet> repeatable(accepts.states());
  for (int label = 0; label < accepts.labels(); ++label) {
    const std::vector<bool> live = accepts.live(label);
    for (int run = 0; run < accepts.states(); ++run) repeatable[run][label] = live[run];
  }
  holding_.resize(states());
  for (int state = 0; state < states(); ++state) {
    for (const int run : runs(state)) holding_[state] |= repeatable[run];
  }
  holding_[satisfied] = first_labels(accepts.labels());
}

}  // namespace genz
