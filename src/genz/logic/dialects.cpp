#include "genz/logic/dialects.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>

#include "genz/core/text.hpp"

namespace genz {
namespace {

/// In bytes. Longer text was not typed by hand, and its rewriting would fill the screen.
constexpr std::size_t longest_advised = 2000;

std::vector<std::string> words_of(std::string_view text, std::string_view separators) {
  std::vector<std::string> words(1);
  for (const char symbol : text) {
    if (!contains(separators, symbol))
      words.back() += symbol;
    else if (!words.back().empty())
      words.emplace_back();
  }
  std::erase(words, "");
  return words;
}

/// Empty unless each operator stands before its operands, and some have two.
std::string infix_of(const std::vector<std::string>& words) {
  static const std::map<std::string, std::string> binary{
      {"&", "&"}, {"|", "|"}, {"i", "->"}, {"e", "<->"}, {"^", "xor"},
      {"U", "U"}, {"V", "R"}, {"R", "R"},  {"W", "W"},   {"M", "M"}};
  std::vector<std::string> operands;
  for (const std::string& word : words | std::views::reverse) {
    if (word.size() == 1 && contains(std::string_view("!FGX"), word[0]) && !operands.empty()) {
      operands.back() = word + (word == "!" ? "" : " ") + operands.back();
    } else if (binary.contains(word) && operands.size() > 1) {
      const std::string first = operands.back();
      operands.pop_back();
      operands.back() = std::format("({} {} {})", first, binary.at(word), operands.back());
    } else {
      operands.push_back(word);
    }
  }
  return operands.size() == 1 && words.size() > 2 && operands[0].ends_with(')') ? operands[0] : "";
}

}  // namespace

std::optional<std::string> advise_on_dialect(std::string_view text,
                                             const std::vector<std::string>& propositions) {
  if (text.size() > longest_advised) return std::nullopt;
  const auto is_command = [](char first, unsigned char second) {
    return first == '\\' && std::isalpha(second) != 0;
  };
  if (text.starts_with('$') || std::ranges::adjacent_find(text, is_command) != text.end()) {
    return R"(this seems to be LaTeX; write F, G and X for \Diamond, \Box and \bigcirc, )"
           R"(!, &, | and -> for \neg, \land, \lor and \to, and no $ or braces)";
  }
  if (text.find_first_of("()") == std::string_view::npos) {
    if (const std::string infix = infix_of(words_of(text, " \t\r\n")); !infix.empty())
      return "this seems to be prefix notation, as in LBT and Lang2LTL; write it as " + infix;
  }
  static const std::vector<std::string> past{
      "Y", "Z", "O", "H", "S", "T", "once", "historically", "since", "yesterday", "previously"};
  for (const std::string& word : words_of(text, " \t\r\n()!~&|<=>")) {
    if (contains(propositions, word)) continue;
    if (word == "WX" || word == "wX")
      return "WX is the weak next of LTLf; a trace here has no last step, so write X";
    if (contains(past, word)) {
      return std::format(
          "{} seems to be an operator of past-time LTL; say it forwards, as in "
          "`!a W b` for `G(a -> O b)`, and `G(b -> G !a)` for `G(a -> H !b)`",
          word);
    }
  }
  return std::nullopt;
}

}  // namespace genz
