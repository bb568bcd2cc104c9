#include "genz/logic/acceptance_distances.hpp"

#include <algorithm>
#include <ranges>

namespace genz {

namespace {

/// Spreads the known `steps`, which must all be equal, over `neighbours` breadth first.
template <class Neighbours>
void spread(std::vector<int>& steps, const Neighbours& neighbours) {
  std::vector<int> queue;
  for (int state = 0; state < std::ssize(steps); ++state) {
    if (steps[state] != AcceptanceDistances::unreachable) queue.push_back(state);
  }
  for (std::size_t index = 0; index < queue.size(); ++index) {
    for (const int next : neighbours(queue[index])) {
      if (steps[next] != AcceptanceDistances::unreachable) continue;
      steps[next] = steps[queue[index]] + 1;
      queue.push_back(next);
    }
  }
}

}  // namespace

// One backward search takes the place of the authors' listing of all simple paths.
AcceptanceDistances::AcceptanceDistances(const Automaton& marked, int start)
    : automaton_(marked.pruned()), distance_(marked.states(), unreachable), depth_(distance_) {
  std::vector<std::vector<int>> sources(marked.states());
  for (int state = 0; state < marked.states(); ++state) {
    for (const Edge& edge : automaton_.next(state)) {
      if (edge.marks != 0) distance_[state] = 1;
      if (edge.target != state) sources[edge.target].push_back(state);
    }
  }
  spread(distance_, [&](int state) -> const std::vector<int>& { return sources[state]; });
  depth_[start] = 0;
  spread(depth_,
         [&](int state) { return automaton_.next(state) | std::views::transform(&Edge::target); });
}

const Edge* AcceptanceDistances::follow(int state, int label) const {
  const std::span<const Edge> edges = automaton_.next(state, label);
  if (edges.size() <= 1) return edges.empty() ? nullptr : edges.data();
  return &*std::ranges::min_element(edges, {}, [&](const Edge& edge) {
    return std::pair(distance_after(edge), distance_[edge.target]);
  });
}

LabelSet AcceptanceDistances::advancing(int state) const {
  LabelSet labels;
  for (int label = 0; label < automaton_.labels(); ++label) {
    const Edge* edge = follow(state, label);
    labels[label] = edge != nullptr && distance_after(*edge) < distance_[state];
  }
  return labels;
}

Subgoals AcceptanceDistances::subgoals(int state) const {
  LabelSet reach;
  const LabelSet direct = advancing(state);
  LabelSet avoid;
  for (int label = 0; label < automaton_.labels(); ++label) {
    const Edge* edge = follow(state, label);
    avoid[label] = edge == nullptr || distance_after(*edge) > distance_[state];
    if (avoid[label]) continue;
    // A step sideways counts if it opens a new way without undoing anything.
    const auto opens_way = [&] {
      return depth_[edge->target] > depth_[state] && (advancing(edge->target) & ~direct).any();
    };
    reach[label] = direct[label] || opens_way();
  }
  return {reach, avoid};
}

Subgoals AcceptanceDistances::detours(int state) const {
  LabelSet reach;
  for (int label = 0; label < automaton_.labels(); ++label) {
    const Edge* edge = follow(state, label);
    reach[label] = edge != nullptr && (edge->marks != 0 || edge->target != state);
  }
  return {reach, fatal(state)};
}

}  // namespace genz
