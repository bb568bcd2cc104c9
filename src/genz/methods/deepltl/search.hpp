#pragma once

#include "genz/logic/limit_automaton.hpp"

namespace genz {

/// Reach one of some labels, and meet none of `avoid` first. With nothing to reach, take ε.
struct Pair {
  LabelSet reach;
  LabelSet avoid;
};

using Sequence = std::vector<Pair>;

/// Each simple path from a state that ends, or closes an accepting cycle, which is then gone round
/// twice. A path is left out where a shorter one embeds in it. Throws UnsupportedFormula if there
/// are too many to list.
std::vector<Sequence> accepting_sequences(const LimitAutomaton& automaton, int state);

}  // namespace genz
