#include "genz/logic/formats.hpp"

#include <format>

#include "genz/core/text.hpp"

namespace genz {
namespace {

std::string hoa_string(std::string_view text) {
  std::string result = "\"";
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') result += '\\';
    result += byte;
  }
  return result + '"';
}

/// Graphviz reads entities such as &lt; in any label, and copies control characters into its SVG.
std::string dot_string(std::string_view text) {
  std::string plain;
  for (const char byte : text) {
    if (byte == '&') {
      plain += "&amp;";
    } else {
      plain += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
    }
  }
  return hoa_string(plain);
}

/// A label as the conjunction that fixes every proposition, such as !0&1&!2.
std::string conjunction(Label label, const Alphabet& alphabet) {
  std::vector<std::string> literals;
  for (const std::string& name : alphabet.propositions()) {
    literals.push_back((contains(alphabet.names(label), name) ? "" : "!") +
                       std::to_string(literals.size()));
  }
  return literals.empty() ? "t" : join(literals, "&");
}

}  // namespace

std::string to_hoa(const BuchiAutomaton& automaton, const Alphabet& alphabet,
                   std::string_view name) {
  std::string text =
      std::format("HOA: v1\nname: {}\ntool: \"genz\"\nStates: {}\nStart: 0\nAP: {}",
                  hoa_string(name), automaton.states(), alphabet.propositions().size());
  for (const std::string& proposition : alphabet.propositions())
    text += ' ' + hoa_string(proposition);
  for (const Label label : listed(alphabet.all()))
    text += std::format("\nAlias: @l{} {}", label, conjunction(label, alphabet));
  text +=
      "\nacc-name: Buchi\nAcceptance: 1 Inf(0)\nproperties: trans-labels explicit-labels trans-acc";
  text += automaton.is_deterministic() ? " deterministic\n--BODY--\n" : "\n--BODY--\n";

  for (int state = 0; state < automaton.states(); ++state) {
    text += std::format("State: {}\n", state);
    for (const auto& [target, accepting, labels] : automaton.transitions(state)) {
      std::vector<std::string> aliases;
      for (const Label label : listed(labels)) aliases.push_back("@l" + std::to_string(label));
      text += std::format("[{}] {}{}\n", join(aliases, " | "), target, accepting ? " {0}" : "");
    }
  }
  return text + "--END--\n";
}

std::string to_dot(const BuchiAutomaton& automaton, const Alphabet& alphabet,
                   std::string_view name) {
  std::string text = std::format(
      "digraph {{\n  label={}\n  labelloc=t\n  rankdir=LR\n  node [shape=circle]\n"
      "  start [shape=point]\n  start -> 0\n",
      dot_string(name));
  for (int state = 0; state < automaton.states(); ++state) {
    for (const auto& [target, accepting, labels] : automaton.transitions(state)) {
      text += std::format("  {} -> {} [label={}{}]\n", state, target,
                          dot_string(alphabet.describe(labels)),
                          accepting ? ", style=bold, color=darkgreen" : "");
    }
  }
  return text + "}\n";
}

}  // namespace genz
