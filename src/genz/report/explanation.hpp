#pragma once

#include <string>

#include "genz/logic/explanation.hpp"

namespace genz {

/// How the formula was read, its automaton, and its subgoals state by state.
std::string explanation_text(const Mission& mission, const Alphabet& alphabet);

inline constexpr std::size_t drawn_state_limit = 64;

/// The automaton as an SVG. Throws InputError if it is too large to be worth drawing.
std::string automaton_picture(const Mission& mission, const Alphabet& alphabet);

}  // namespace genz
