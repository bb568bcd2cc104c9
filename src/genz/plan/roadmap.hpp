#pragma once

#include <optional>
#include <span>
#include <vector>

#include "genz/core/archive.hpp"
#include "genz/percept/percepts.hpp"

namespace genz {

/// A labelled transition system of what an agent has seen: a vertex for each place, and edges
/// weighted by travel time. Vertices after the places are open ground.
class Roadmap {
 public:
  /// What going round some labels adds to an edge, wherever they are all fatal.
  struct Surcharge {
    LabelSet hazards;
    std::optional<int> steps;  ///< empty if there is no way round
  };

  struct Edge {
    int vertex;  ///< where it leads
    int steps;
    int first_surcharge = 0;
    int end_surcharge = 0;
    bool is_optional = false;  ///< it leads into a lone disc, which no way to anywhere else needs
  };

  Roadmap(int places, int label_steps) : places_(places), label_steps_(label_steps) {}

  /// For how many steps a vertex's label is taken to last.
  [[nodiscard]] int label_steps() const { return label_steps_; }

  [[nodiscard]] int size() const { return static_cast<int>(vertices_.size()); }
  [[nodiscard]] Label label(int vertex) const { return vertices_[vertex].label; }
  [[nodiscard]] bool is_place(int vertex) const { return vertex < places_; }
  [[nodiscard]] bool is_frontier(int vertex) const { return vertices_[vertex].is_frontier; }

  /// The agent's vertex, when it is at `place` and was last at the vertex `previous`. After the
  /// places come the ground just outside each, and last the ground where the agent was when the
  /// roadmap was built.
  [[nodiscard]] int vertex_at(int place, int previous = nowhere) const {
    if (place != nowhere) return place;
    if (previous == nowhere) return size() - 1;
    return is_place(previous) ? places_ + previous : previous;
  }

  [[nodiscard]] std::span<const Edge> edges(int vertex) const {
    return {edges_.data() + vertices_[vertex].first_edge,
            edges_.data() + vertices_[vertex].end_edge};
  }

  [[nodiscard]] std::span<const Surcharge> surcharges(const Edge& edge) const {
    return {surcharges_.data() + edge.first_surcharge, surcharges_.data() + edge.end_surcharge};
  }

 protected:
  void archive_graph(Archive& archive) { archive(vertices_, edges_, surcharges_); }

  void clear() {
    vertices_.clear();
    edges_.clear();
    surcharges_.clear();
  }

  /// Adds a vertex, which owns the edges added since the last one. A frontier borders unseen cells.
  void add_vertex(Label label, bool is_frontier = false) {
    vertices_.push_back({vertices_.empty() ? 0 : vertices_.back().end_edge,
                         static_cast<int>(edges_.size()), label, is_frontier});
  }

  int places_;
  std::vector<Edge> edges_;
  std::vector<Surcharge> surcharges_;

 private:
  struct Vertex {
    int first_edge;
    int end_edge;
    Label label;
    bool is_frontier;
  };

  int label_steps_;
  std::vector<Vertex> vertices_;
};

}  // namespace genz
