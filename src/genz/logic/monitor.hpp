#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "genz/logic/automaton.hpp"

namespace genz {

enum class Outcome : std::uint8_t {
  satisfied,  ///< every continuation satisfies the formula
  violated,   ///< none does
  holding,    ///< repeating the last label forever would
  pending,
};

inline constexpr std::array every_outcome{Outcome::satisfied, Outcome::violated, Outcome::holding,
                                          Outcome::pending};

std::string_view name_of(Outcome outcome);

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

/// A deterministic table that gives the outcome of any trace so far.
class Monitor {
 public:
  static constexpr int violated = 0;
  static constexpr int satisfied = 1;
  static constexpr int initial = 2;  ///< before position 0

  /// A trace is violated once it has no run in `accepts`, and satisfied once it has none in any
  /// of `refutations`. All must be pruned.
  Monitor(const Automaton& accepts, const std::vector<const Automaton*>& refutations);

  [[nodiscard]] int states() const { return static_cast<int>(subset_of_.size()); }
  [[nodiscard]] int next(int state, int label) const {
    return table_[state * subsets_.labels + label];
  }

  /// The labels that would satisfy the formula if repeated forever from this state.
  [[nodiscard]] const LabelSet& holding(int state) const { return holding_[state]; }

  /// The labels that would violate the formula from this state.
  [[nodiscard]] LabelSet violating(int state) const;

  /// The states of `accepts` that the trace may be in.
  [[nodiscard]] const std::vector<int>& runs(int state) const {
    return subsets_.members[subset_of_[state]];
  }

  [[nodiscard]] Outcome outcome(int state, Label last) const {
    if (state == violated) return Outcome::violated;
    if (state == satisfied) return Outcome::satisfied;
    return holding_[state][last] ? Outcome::holding : Outcome::pending;
  }

 private:
  void find_holding(const Automaton& accepts);

  Subsets subsets_;
  std::vector<int> table_;
  std::vector<int> subset_of_;
  std::vector<LabelSet> holding_;
};

}  // namespace genz
