#include "genz/logic/automaton.hpp"

#include <algorithm>
#include <numeric>

#include "genz/core/error.hpp"
#include "genz/logic/numbering.hpp"

namespace genz {

Automaton::Automaton(int labels, int marks) : labels_(labels), marks_(marks) {
  if (marks > 64) throw InputError("a formula can have at most 64 separate eventualities");
}

void Automaton::end_cell() {
  const auto first = edges_.begin() + starts_.back();
  std::sort(first, edges_.end());
  edges_.erase(std::unique(first, edges_.end()), edges_.end());
  starts_.push_back(static_cast<std::uint32_t>(edges_.size()));
  if (starts_.size() > static_cast<std::size_t>(state_limit) * labels_ ||
      std::max(edges_.size(), starts_.size()) > edge_limit) {
    throw InputError("the formula's automaton is past the limit of {} states or {} edges",
                     state_limit, edge_limit);
  }
}

// Tarjan's algorithm, with its recursion on a stack of our own.
std::vector<int> Automaton::components(int label) const {
  struct Frame {
    int state;
    int entered;
    std::span<const Edge> left;
  };
  std::vector<int> component(states(), -1);
  std::vector<int> lowest(states(), -1);
  std::vector<int> waiting;
  std::vector<Frame> path;
  int clock = 0;
  int found = 0;
  const auto enter = [&](int state) {
    path.push_back({state, lowest[state] = clock++, label < 0 ? next(state) : next(state, label)});
    waiting.push_back(state);
  };

  for (int root = 0; root < states(); ++root) {
    if (lowest[root] < 0) enter(root);
    while (!path.empty()) {
      Frame& top = path.back();
      if (top.left.empty()) {
        if (lowest[top.state] == top.entered) {
          for (; component[top.state] < 0; waiting.pop_back()) component[waiting.back()] = found;
          ++found;
        }
        path.pop_back();
      } else if (const int target = top.left.front().target; lowest[target] < 0) {
        enter(target);
      } else {
        if (component[target] < 0) lowest[top.state] = std::min(lowest[top.state], lowest[target]);
        top.left = top.left.subspan(1);
      }
    }
  }
  return component;
}

std::vector<bool> Automaton::accepting(const std::vector<int>& component, int label,
                                       std::uint64_t waived) const {
  const std::uint64_t every_mark = marks_ == 0 ? 0 : ~std::uint64_t{0} >> (64 - marks_);
  std::vector<std::uint64_t> seen(states(), waived);
  std::vector<bool> result(states());
  for (int state = 0; state < states(); ++state) {
    const int own = component[state];
    for (const Edge& edge : label < 0 ? next(state) : next(state, label)) {
      if (component[edge.target] == own) result[own] = (seen[own] |= edge.marks) == every_mark;
    }
  }
  return result;
}

std::vector<bool> Automaton::recurrent() const {
  const std::vector<int> component = components(-1);
  const std::vector<bool> accepts = accepting(component, -1, 0);
  std::vector<bool> result(states());
  for (int state = 0; state < states(); ++state) result[state] = accepts[component[state]];
  return result;
}

std::vector<bool> Automaton::live(int label, std::uint64_t waived) const {
  const std::vector<int> component = components(label);
  std::vector<int> order(states());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int state) { return component[state]; });

  // A component is live if it is accepting, or if it leads to a live one.
  std::vector<bool> live_component = accepting(component, label, waived);
  for (const int state : order) {
    for (const Edge& edge : label < 0 ? next(state) : next(state, label)) {
      if (live_component[component[edge.target]]) live_component[component[state]] = true;
    }
  }
  std::vector<bool> result(states());
  for (const int state : order) result[state] = live_component[component[state]];
  return result;
}

LabelSet Automaton::fatal(int state) const {
  LabelSet result;
  for (int label = 0; label < labels_; ++label) result[label] = next(state, label).empty();
  return result;
}

Automaton Automaton::pruned() const {
  const std::vector<bool> alive = live();
  Automaton result(labels_, marks_);
  for (int state = 0; state < states(); ++state) {
    for (int label = 0; label < labels_; ++label) {
      for (const Edge& edge : next(state, label)) {
        if (alive[edge.target]) result.add(edge);
      }
      result.end_cell();
    }
  }
  return result;
}

Automaton Automaton::doubled() const {
  Automaton result(labels_, marks_);
  for (int state = 0; state < states(); ++state) {
    for (int label = 0; label < labels_; ++label) {
      for (const Edge& first : next(state, label)) {
        for (const Edge& second : next(first.target, label))
          result.add({second.target, first.marks | second.marks});
      }
      result.end_cell();
    }
  }
  return result;
}

Automaton intersect(const Automaton& left, const Automaton& right) {
  Automaton result(left.labels(), left.marks() + right.marks());
  Numbering number;
  Numbering::Key pair{0, 0};
  number(pair);
  for (int state = 0; state < number.size(); ++state) {
    for (int label = 0; label < left.labels(); ++label) {
      for (const Edge& one : left.next(number.key(state)[0], label)) {
        for (const Edge& other : right.next(number.key(state)[1], label)) {
          pair = {one.target, other.target};
          result.add({number(pair), one.marks | other.marks << (left.marks() % 64)});
        }
      }
      result.end_cell();
    }
  }
  return result.pruned();
}

}  // namespace genz
