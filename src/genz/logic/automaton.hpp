#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "genz/core/alphabet.hpp"

namespace genz {

inline constexpr int state_limit = 200'000;
inline constexpr std::size_t edge_limit = 8'000'000;

struct Edge {
  int target;
  std::uint64_t marks;

  auto operator<=>(const Edge&) const = default;
};

/// A generalised Büchi automaton over a world's labels, as a plain table. A run is accepting when
/// it passes each of the marks infinitely often. State 0 is the initial one.
class Automaton {
 public:
  Automaton() = default;
  Automaton(int labels, int marks);

  // Cells are built in order: every label of state 0, then every label of state 1, and so on.
  void add(Edge edge) { edges_.push_back(edge); }
  void end_cell();  ///< throws InputError past the limits

  [[nodiscard]] int labels() const { return labels_; }
  [[nodiscard]] int marks() const { return marks_; }
  [[nodiscard]] int states() const { return static_cast<int>(starts_.size() - 1) / labels_; }

  [[nodiscard]] std::span<const Edge> next(int state, int label) const {
    const std::size_t cell = static_cast<std::size_t>(state) * labels_ + label;
    return {edges_.data() + starts_[cell], edges_.data() + starts_[cell + 1]};
  }

  /// The edges of every label.
  [[nodiscard]] std::span<const Edge> next(int state) const {
    return {next(state, 0).data(), std::to_address(next(state, labels_ - 1).end())};
  }

  /// The labels that have no edge from a state.
  [[nodiscard]] LabelSet fatal(int state) const;

  /// Whether each state has an accepting run that repeats one label, or (for −1) any such run.
  /// The run need not pass the marks in `waived`.
  [[nodiscard]] std::vector<bool> live(int label = -1, std::uint64_t waived = 0) const;

  /// Whether each state lies on an accepting cycle.
  [[nodiscard]] std::vector<bool> recurrent() const;

  /// Without the edges into states that have no accepting run. The states keep their numbers.
  [[nodiscard]] Automaton pruned() const;

  /// Each of its edges stands for two of this one's with the same label.
  [[nodiscard]] Automaton doubled() const;

 private:
  /// Each state's strongly connected component, using one label or (for −1) all. Edges never
  /// lead to a component with a higher number.
  [[nodiscard]] std::vector<int> components(int label) const;

  /// Whether each of those components has a cycle that passes every mark but the `waived`.
  [[nodiscard]] std::vector<bool> accepting(const std::vector<int>& component, int label,
                                            std::uint64_t waived) const;

  int labels_ = 1;
  int marks_ = 0;
  std::vector<std::uint32_t> starts_{0};
  std::vector<Edge> edges_;
};

/// Accepts what both accept. The marks of `right` follow those of `left`.
Automaton intersect(const Automaton& left, const Automaton& right);

}  // namespace genz
