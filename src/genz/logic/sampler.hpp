#pragma once

#include <string>
#include <vector>

#include "genz/core/alphabet.hpp"
#include "genz/core/random.hpp"

// Random chains of reach-avoid legs: !avoid U (reach & (!avoid U (reach & …))).
namespace genz {

/// Whole numbers from `least` to `most`.
struct Range {
  int least;
  int most;

  int draw(Random& random) const { return least + random.below(most - least + 1); }
};

struct ChainShape {
  Range depth;
  Range reach;  ///< how many alternative goals a leg has
  Range avoid;
};

/// One reach-avoid step. Its things, such as propositions or labels, are numbered from 0.
struct Leg {
  std::vector<int> reach;
  std::vector<int> avoid;
};

/// A leg names nothing twice, and nothing that the leg before it reaches. It has fewer things than
/// the shape asks for where they run out. There must be at least two.
std::vector<Leg> sample_chain(const ChainShape& shape, int things, Random& random);

/// Formulas of exactly this depth over the propositions, each leg with one goal and up to `avoid`
/// hazards. The same seed gives the same formulas, and a longer list starts with a shorter one.
std::vector<std::string> sample_formulas(const Alphabet& alphabet, int depth, int avoid, int count,
                                         std::uint64_t seed);

}  // namespace genz
