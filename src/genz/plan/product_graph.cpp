#include "genz/plan/product_graph.hpp"

#include <numeric>

#include "genz/core/error.hpp"

namespace genz {
namespace {

constexpr std::size_t pair_limit = 50'000'000;
constexpr std::size_t arc_limit = 80'000'000;
constexpr int needless_steps = 100'000;

[[noreturn]] void refuse(const Roadmap& roadmap, const Automaton& automaton) {
  throw InputError(
      "{} places × {} automaton states are past the limit of planning ahead; use --planner greedy",
      roadmap.size(), automaton.states());
}

/// What an edge costs from a node; nothing if it cannot be taken.
std::optional<int> steps_of(const Roadmap::Edge& way, const Roadmap& roadmap,
                            const Automaton& automaton, ProductGraph::Node from) {
  int extra = 0;
  for (const auto& [hazards, steps] : roadmap.surcharges(way)) {
    if ((hazards & ~automaton.fatal(from.state)).any()) continue;
    if (!steps) return std::nullopt;
    extra = std::max(extra, *steps);
  }
  // Only the edges of the best path are measured. A needless call at some disc would swap one that
  // is known to be long for two that are not yet.
  if (way.is_optional && std::ranges::equal(automaton.next(from.state, roadmap.label(way.vertex)),
                                            automaton.next(from.state, roadmap.label(from.vertex))))
    extra += needless_steps;
  return way.steps + extra;
}

}  // namespace

void ProductGraph::build(const Roadmap& roadmap, const Automaton& automaton, int vertex,
                         std::span<const int> states) {
  const std::size_t vertices = roadmap.size();
  if (vertices * automaton.states() > pair_limit) refuse(roadmap, automaton);
  thread_local std::vector<int> index_of;
  index_of.assign(vertices * automaton.states(), -1);
  nodes_.clear();
  const auto number = [&](Node node) {
    int& index = index_of[node.state * vertices + node.vertex];
    if (index < 0) {
      index = size();
      nodes_.push_back(node);
    }
    return index;
  };

  for (const int state : states) number({vertex, state});
  out_.clear();
  out_starts_.assign(1, 0);
  for (int index = 0; index < size(); ++index) {
    const Node from = nodes_[index];
    for (const Roadmap::Edge& way : roadmap.edges(from.vertex)) {
      const std::optional<int> steps = steps_of(way, roadmap, automaton, from);
      if (!steps) continue;
      for (const Edge& edge : automaton.next(from.state, roadmap.label(way.vertex)))
        out_.push_back({number({way.vertex, edge.target}), *steps, edge.marks != 0});
    }
    out_starts_.push_back(static_cast<int>(out_.size()));
    if (out_.size() > arc_limit) refuse(roadmap, automaton);
  }
  reverse();
}

void ProductGraph::reverse() {
  in_starts_.assign(size() + 1, 0);
  for (const Arc& arc : out_) ++in_starts_[arc.node];
  std::partial_sum(in_starts_.begin(), in_starts_.end(), in_starts_.begin());
  in_.resize(out_.size());
  marked_.clear();
  for (int index = 0; index < size(); ++index) {
    for (const Arc& arc : out(index)) {
      in_[--in_starts_[arc.node]] = {index, arc.steps, arc.marked};
      if (arc.marked) marked_.push_back({index, arc});
    }
  }
}

// Bellman and Ford's relaxation, in waves. With equal steps it is a breadth-first search, and on
// graphs as shallow as ours it beats a heap.
void ProductGraph::spread(std::vector<int>& costs, bool through_marks) const {
  thread_local std::vector<int> wave;
  thread_local std::vector<int> next_wave;
  thread_local std::vector<std::uint8_t> waiting;
  waiting.assign(size(), 0);
  wave.clear();
  for (int index = 0; index < size(); ++index) {
    if (costs[index] < never) wave.push_back(index);
  }
  for (; !wave.empty(); std::swap(wave, next_wave)) {
    next_wave.clear();
    for (const int index : wave) {
      waiting[index] = 0;
      for (const Arc& arc : in(index)) {
        const int cost = costs[index] + arc.steps;
        if (cost >= costs[arc.node] || (arc.marked && !through_marks)) continue;
        costs[arc.node] = cost;
        if (waiting[arc.node] == 0) next_wave.push_back(arc.node);
        waiting[arc.node] = 1;
      }
    }
  }
}

// Peels off the nodes whose every arc leads to one that is peeled already.
std::vector<int> ProductGraph::lifetimes(const ArcFilter& allows) const {
  const auto counts = [&](int from, int to) { return !allows || allows(nodes_[from], nodes_[to]); };
  std::vector<int> lifetime(size(), never);
  std::vector<int> open_arcs(size());
  std::vector<int> peeled;
  for (int index = 0; index < size(); ++index) {
    for (const Arc& arc : out(index)) open_arcs[index] += counts(index, arc.node) ? 1 : 0;
    if (open_arcs[index] > 0) continue;
    lifetime[index] = 0;
    peeled.push_back(index);
  }
  for (std::size_t position = 0; position < peeled.size(); ++position) {
    for (const Arc& arc : in(peeled[position])) {
      if (!counts(arc.node, peeled[position]) || --open_arcs[arc.node] > 0) continue;
      lifetime[arc.node] = lifetime[peeled[position]] + 1;
      peeled.push_back(arc.node);
    }
  }
  return lifetime;
}

std::vector<int> ProductGraph::endless(const ArcFilter& allows) const {
  std::vector<int> costs = lifetimes(allows);
  for (int& cost : costs) cost = cost == never ? 0 : never;
  return costs;
}

}  // namespace genz
