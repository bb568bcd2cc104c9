#pragma once

#include <spot/tl/formula.hh>
#include <string>
#include <string_view>

#include "genz/core/alphabet.hpp"

// Spot's formulas, for translate.cpp alone. All of this needs its lock.
namespace genz {

/// Each proposition of the result is named by its index in the alphabet.
spot::formula parse_formula(std::string_view text, const Alphabet& alphabet);

/// With brackets around every operand that has a binary operator.
std::string bracketed(const spot::formula& formula, const Alphabet& alphabet);

/// The labels that satisfy a formula with no temporal operator.
LabelSet labels_satisfying(const spot::formula& formula, const Alphabet& alphabet);

}  // namespace genz
