#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "genz/logic/automaton.hpp"

namespace genz {

/// One conjunct of a formula. Its automata are pruned.
struct Part {
  std::string text;
  Automaton accepts;
  Automaton refutes;  ///< accepts the conjunct's negation

  /// For `GF goal` with a goal that can be completed: accepts the traces that never complete it.
  std::optional<Automaton> misses_goal;
  std::string goal_text;

  bool is_recurrence = false;  ///< it asks only that something happen again and again
};

/// What Spot makes of a formula, as plain tables that need no lock.
struct Translation {
  std::string reading;          ///< the formula with its brackets shown
  std::vector<Part> parts;      ///< in the order written
  bool has_repetition = false;  ///< some part is `GF` something

  /// If some parts are `FG condition`: the labels that meet all those conditions.
  std::optional<LabelSet> persistence;

  /// A condition in the formula that no label of the world meets, if there is one.
  std::string impossible_condition;
};

/// A formula with `!` only on propositions, and no operators but these.
struct Tree {
  enum class Kind : std::uint8_t {
    next,
    until,
    eventually,
    always,
    release,
    negation,
    both,
    either,
    truth,
    falsity,
    proposition
  };

  Kind kind;
  int proposition = 0;  ///< its index in the alphabet
  std::vector<Tree> operands;
};

Tree syntax_tree(std::string_view text, const Alphabet& alphabet);

/// Throws InputError for a formula that is malformed or past a limit. Any thread may call it.
Translation translate(std::string_view text, const Alphabet& alphabet);

}  // namespace genz
