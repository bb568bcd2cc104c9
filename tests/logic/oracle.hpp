#pragma once

#include <algorithm>
#include <format>
#include <string>
#include <vector>

#include "genz/core/alphabet.hpp"
#include "genz/core/random.hpp"
#include "genz/core/text.hpp"

namespace genz {

/// A formula that is evaluated straight from the meaning of LTL, with no parser and no automaton.
struct PlainFormula {
  std::string symbol;  ///< an operator or a proposition
  std::vector<PlainFormula> operands;

  static PlainFormula random(Random& random, const std::vector<std::string>& names, int size) {
    static const std::vector<std::string> unary{"!", "X", "F", "G", "F", "G"};
    static const std::vector<std::string> binary{"&", "&", "|",  "U",   "U",  "R",
                                                 "W", "M", "->", "<->", "xor"};
    if (size <= 1) return {names[random.below(names.size())]};
    if (size == 2 || random.chance(0.4F))
      return {unary[random.below(unary.size())], {PlainFormula::random(random, names, size - 1)}};
    const int left = 1 + random.below(size - 2);
    return {binary[random.below(binary.size())],
            {PlainFormula::random(random, names, left),
             PlainFormula::random(random, names, size - 1 - left)}};
  }

  [[nodiscard]] std::string text() const {
    if (operands.empty()) return symbol;
    if (operands.size() == 1) return std::format("{}({})", symbol, operands[0].text());
    return std::format("({}) {} ({})", operands[0].text(), symbol, operands[1].text());
  }

  /// Its truth at each position of a trace whose last position is followed by position `loop`.
  [[nodiscard]] std::vector<bool> truth(const std::vector<Label>& trace, std::size_t loop,
                                        const Alphabet& alphabet) const {
    const std::size_t length = trace.size();
    const auto left = operands.empty() ? std::vector<bool>(length)
                                       : operands.front().truth(trace, loop, alphabet);
    const auto right = operands.size() < 2 ? left : operands.back().truth(trace, loop, alphabet);

    // A temporal operator is a fixed point: the greatest for G, R and W, and else the least. Two
    // backward sweeps reach it.
    std::vector<bool> result(length, symbol == "G" || symbol == "R" || symbol == "W");
    for (std::size_t sweep = 2 * length; sweep-- > 0;) {
      const std::size_t now = sweep % length;
      const std::size_t next = now + 1 < length ? now + 1 : loop;
      if (operands.empty()) {
        result[now] = contains(alphabet.names(trace[now]), symbol);
      } else {
        result[now] = symbol == "X" ? left[next] : combine(left[now], right[now], result[next]);
      }
    }
    return result;
  }

 private:
  [[nodiscard]] bool combine(bool left, bool right, bool later) const {
    if (symbol == "!") return !left;
    if (symbol == "&") return left && right;
    if (symbol == "|") return left || right;
    if (symbol == "->") return !left || right;
    if (symbol == "<->") return left == right;
    if (symbol == "xor") return left != right;
    if (symbol == "F") return left || later;
    if (symbol == "G") return left && later;
    if (symbol == "U" || symbol == "W") return right || (left && later);
    return right && (left || later);  // R and M
  }
};

/// The blank label, and one for each name.
inline Alphabet exclusive_alphabet(const std::vector<std::string>& names) {
  Alphabet alphabet;
  alphabet.add({});
  for (const std::string& name : names) alphabet.add({name});
  return alphabet;
}

}  // namespace genz
