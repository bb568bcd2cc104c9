#pragma once

#include <optional>
#include <vector>

#include "genz/core/random.hpp"
#include "genz/logic/monitor.hpp"

namespace genz {

/// A deterministic finite automaton over a world's labels. State 0 is the current one.
struct Dfa {
  int labels = 0;
  std::vector<int> table;
  std::vector<std::uint8_t> accepting;

  [[nodiscard]] int states() const { return static_cast<int>(accepting.size()); }
  [[nodiscard]] int next(int state, int label) const { return table[state * labels + label]; }
  [[nodiscard]] bool is_sink(int state) const;

  /// The smallest that accepts what this does from `start`, numbered in one fixed way.
  [[nodiscard]] Dfa minimal_from(int start) const;

  auto operator<=>(const Dfa&) const = default;
};

/// A reach-avoid chain with a few mutations, in which the blank label changes nothing.
Dfa sample_dfa(int labels, Label blank, int longest, int most_mutations, Random& random);

/// Accepts the traces that are satisfied, or that would be if nothing more happened.
Dfa dfa_of(const Monitor& monitor, int labels, Label blank);

/// Whether some trace is accepted by all of them.
bool can_all_accept(const std::vector<const Dfa*>& parts);

}  // namespace genz
