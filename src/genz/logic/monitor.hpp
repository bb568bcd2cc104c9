#pragma once

#include <vector>

#include "genz/logic/automaton.hpp"

namespace genz {

/// Follows every run of an automaton at once: its states are sets of the automaton's.
struct Subsets {
  static constexpr int empty = 0;
  static constexpr int initial = 1;

  explicit Subsets(const Automaton& automaton);

  [[nodiscard]] int next(int state, int label) const { return table[state * labels + label]; }

  int labels;
  std::vector<int> table;
  std::vector<std::vector<int>> members;
};

/// A deterministic table that says what any trace so far means for a formula.
class Monitor {
 public:
  static constexpr int violated = 0;
  static constexpr int satisfied = 1;
  static constexpr int initial = 2;  ///< before position 0

  /// A trace is violated once it has no run in `accepts`, and satisfied once it has none in any
  /// of `refutations`. All must be pruned. `recurrences` are the marks of `accepts` that stand for
  /// top-level `GF` parts.
  Monitor(const Automaton& accepts, const std::vector<const Automaton*>& refutations,
          std::uint64_t recurrences = 0);

  [[nodiscard]] int states() const { return static_cast<int>(subset_of_.size()); }
  [[nodiscard]] int next(int state, int label) const {
    return table_[state * subsets_.labels + label];
  }

  /// The labels that would satisfy the formula if repeated forever from this state.
  [[nodiscard]] const LabelSet& holding(int state) const { return holding_[state]; }

  /// The same if the top-level `GF` parts are left out, since those need not hold at every step.
  [[nodiscard]] const LabelSet& keeping(int state) const { return keeping_[state]; }

  /// The labels that give up one way of satisfying the formula, even if they begin another: `b`
  /// after `a`, for `FG a | FG b`. Going to and fro between the two is not holding.
  [[nodiscard]] const LabelSet& restarting(int state) const { return restarting_[state]; }

  /// Whether only a violation can interrupt holding from here on, as after `a` for `F a & G !b`.
  [[nodiscard]] bool is_stable(int state) const { return stable_[state]; }

  /// The labels that would violate the formula from this state.
  [[nodiscard]] LabelSet violating(int state) const;

  /// The states of `accepts` that the trace may be in.
  [[nodiscard]] const std::vector<int>& runs(int state) const {
    return subsets_.members[subset_of_[state]];
  }

 private:
  [[nodiscard]] std::vector<LabelSet> repeatable(const Automaton& accepts,
                                                 std::uint64_t waived) const;
  void find_restarts(const Automaton& accepts);
  void find_stable_states();

  Subsets subsets_;
  std::vector<int> table_;
  std::vector<int> subset_of_;
  std::vector<LabelSet> holding_;
  std::vector<LabelSet> keeping_;
  std::vector<LabelSet> restarting_;
  std::vector<bool> stable_;
};

}  // namespace genz
