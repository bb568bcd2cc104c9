#pragma once

#include "genz/methods/rad/dfa.hpp"
#include "genz/nn/tape.hpp"

namespace genz {

/// The GATv2 encoder of conjunctions of automata.
struct Attention {
  int width;
  int heads;
  int rounds;

  [[nodiscard]] std::vector<Block> blocks(int labels) const;

  /// A row for each conjunction. An automaton that several share is encoded once.
  Tape::Table encode(Tape& tape, std::span<const std::vector<const Dfa*>> conjunctions) const;
};

}  // namespace genz
