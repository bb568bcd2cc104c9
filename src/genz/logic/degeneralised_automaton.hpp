#pragma once

#include <vector>

#include "genz/logic/acceptance_distances.hpp"
#include "genz/logic/monitor.hpp"

namespace genz {

/// A degeneralised Büchi automaton: it meets a formula's `GF` goals in a fixed cyclic order while
/// satisfying the rest of the formula. One pass through the goals is a round.
class DegeneralisedAutomaton {
 public:
  /// `goals` end in the empty set when they are completed. The first `other_marks` marks of
  /// `accepts` are those that the goals do not stand for.
  DegeneralisedAutomaton(const std::vector<Subsets>& goals, std::vector<int> order,
                         const Automaton& accepts, int other_marks);

  /// Indices among the formula's goals.
  [[nodiscard]] const std::vector<int>& order() const { return order_; }

  /// One step of the round counter, which starts in state 0. A mark ends a round.
  [[nodiscard]] const Edge& count(int state, int label) const {
    return counter_.next(state, label)[0];
  }

  /// Marks the end of each round in which the rest of the formula has also made progress.
  [[nodiscard]] const AcceptanceDistances& distances() const { return distances_; }

  /// The state of distances() for a state of `accepts` and a state of the round counter.
  [[nodiscard]] int entry(int run, int counted) const {
    return (run * counter_.states() + counted) * levels_;
  }

 private:
  [[nodiscard]] Automaton combine(const Automaton& accepts) const;

  std::vector<int> order_;
  Automaton counter_;
  int levels_;
  AcceptanceDistances distances_;
};

}  // namespace genz
