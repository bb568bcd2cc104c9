#pragma once

#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "genz/logic/automaton.hpp"
#include "genz/plan/roadmap.hpp"

namespace genz {

/// The part of roadmap × automaton that can be reached from where the agent is.
class ProductGraph {
 public:
  static constexpr int never = std::numeric_limits<int>::max() / 4;

  struct Node {
    int vertex;
    int state;  ///< after reading the vertex's label
  };

  struct Arc {
    int node;  ///< its other end
    int steps : 31;
    bool marked : 1;
  };

  struct MarkedArc {
    int from;
    Arc arc;
  };

  /// Node i is (vertex, states[i]). Throws InputError if the graph is past its limit.
  void build(const Roadmap& roadmap, const Automaton& automaton, int vertex,
             std::span<const int> states);

  [[nodiscard]] int size() const { return static_cast<int>(nodes_.size()); }
  [[nodiscard]] const Node& node(int index) const { return nodes_[index]; }

  [[nodiscard]] std::span<const Arc> out(int node) const {
    return {out_.data() + out_starts_[node], out_.data() + out_starts_[node + 1]};
  }

  [[nodiscard]] const std::vector<MarkedArc>& marked() const { return marked_; }

  /// Lowers each node's cost to the least that any path from it comes to: the path's steps plus
  /// the cost at its end. Marked arcs are left out unless `through_marks`.
  void spread(std::vector<int>& costs, bool through_marks) const;

  using ArcFilter = std::function<bool(Node from, Node to)>;

  /// The most arcs that can be taken from each node, or `never` where there is no end to them.
  /// With a filter, only the arcs that it allows count.
  [[nodiscard]] std::vector<int> lifetimes(const ArcFilter& allows = {}) const;

  /// Costs for spread(): 0 where a path of such arcs can go on forever, and else `never`.
  [[nodiscard]] std::vector<int> endless(const ArcFilter& allows = {}) const;

  void archive(Archive& archive) { archive(nodes_, out_starts_, out_, in_starts_, in_, marked_); }

 private:
  [[nodiscard]] std::span<const Arc> in(int node) const {
    return {in_.data() + in_starts_[node], in_.data() + in_starts_[node + 1]};
  }

  void reverse();

  std::vector<Node> nodes_;
  std::vector<int> out_starts_;
  std::vector<Arc> out_;
  std::vector<int> in_starts_;
  std::vector<Arc> in_;
  std::vector<MarkedArc> marked_;
};

}  // namespace genz
