#include "genz/logic/course.hpp"

#include <algorithm>

namespace genz {

// One backward breadth-first search finds what the authors find by listing all simple paths.
Course::Course(const Automaton& marked)
    : automaton_(marked.pruned()), distance_(marked.states(), unreachable), component_(automaton_.components()) {
  std::vector<std::vector<int>> sources(marked.states());
  std::vector<int> queue;
  for (int state = 0; state < marked.states(); ++state) {
    for (const Edge& edge : automaton_.next(state)) {
      if (edge.marks != 0) distance_[state] = 1;
      if (edge.target != state) sources[edge.target].push_back(state);
    }
    if (distance_[state] == 1) queue.push_back(state);
  }
  for (std::size_t index = 0; index < queue.size(); ++index) {
    for (const int source : sources[queue[index]]) {
      if (distance_[source] != unreachable) continue;
      distance_[source] = distance_[queue[index]] + 1;
      queue.push_back(source);
    }
  }
}

const Edge* Course::follow(int state, int label) const {
  const std::span<const Edge> edges = automaton_.next(state, label);
  if (edges.size() <= 1) return edges.empty() ? nullptr : edges.data();
  return &*std::ranges::min_element(edges, {}, [&](const Edge& edge) {
    return std::pair(distance_after(edge), distance_[edge.target]);
  });
}

LabelSet Course::fatal(int state) const {
  LabelSet labels;
  for (int label = 0; label < automaton_.labels(); ++label) labels[label] = automaton_.next(state, label).empty();
  return labels;
}

LabelSet Course::advancing(int state) const {
  LabelSet labels;
  for (int label = 0; label < automaton_.labels(); ++label) {
    const Edge* edge = follow(state, label);
    labels[label] = edge != nullptr && distance_after(*edge) < distance_[state];
  }
  return labels;
}

std::vector<Subgoal> Course::subgoals(int state) const {
  std::vector<Subgoal> result;
  const LabelSet direct = advancing(state);
  LabelSet avoid;
  for (int label = 0; label < automaton_.labels(); ++label) {
    const Edge* edge = follow(state, label);
    avoid[label] = edge == nullptr || distance_after(*edge) > distance_[state];
    if (avoid[label]) continue;
    // A step sideways counts if it opens a new way, and if there is none back to dither over.
    const auto opens_way = [&] {
      return component_[edge->target] != component_[state] && (advancing(edge->target) & ~direct).any();
    };
    if (direct[label] || opens_way()) result.push_back({static_cast<Label>(label)});
  }
  for (Subgoal& subgoal : result) subgoal.avoid = avoid;
  return result;
}

std::vector<Subgoal> Course::detours(int state) const {
  std::vector<Subgoal> result;
  const LabelSet avoid = fatal(state);
  for (int label = 0; label < automaton_.labels(); ++label) {
    const Edge* edge = follow(state, label);
    if (edge != nullptr && (edge->marks != 0 || edge->target != state)) result.push_back({static_cast<Label>(label), avoid});
  }
  return result;
}

}  // namespace genz
