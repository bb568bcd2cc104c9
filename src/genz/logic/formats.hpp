#pragma once

#include <string>

#include "genz/logic/buchi.hpp"

// An automaton as text for other programs. `name` is its title.
namespace genz {

/// In the Hanoi Omega-Automata format, version 1. The alias @lN stands for the world's label N, and
/// no edge takes any other set of propositions.
std::string to_hoa(const BuchiAutomaton& automaton, const Alphabet& alphabet,
                   std::string_view name);

/// In Graphviz's DOT language. Accepting edges are bold and green.
std::string to_dot(const BuchiAutomaton& automaton, const Alphabet& alphabet,
                   std::string_view name);

}  // namespace genz
