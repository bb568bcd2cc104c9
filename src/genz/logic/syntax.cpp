#include "genz/logic/syntax.hpp"

#include <map>
#include <spot/tl/parse.hh>

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"
#include "genz/logic/dialects.hpp"
#include "genz/logic/words.hpp"

namespace genz {
namespace {

using spot::op;

const std::string& proposition(const spot::formula& leaf, const Alphabet& alphabet) {
  return alphabet.propositions()[std::stoi(leaf.ap_name())];
}

/// Spot's parser would recover from these with messages about its grammar, and its formulas are
/// walked by recursion, so the shape and the depth are checked first.
void check_shape(std::string_view text, const std::vector<Token>& tokens) {
  const auto fail = [&](const Token& token, std::string_view message) {
    throw InputError("syntax error: {}{}", message, underline(text, token.offset, token.length));
  };
  // Each bracket has a floor, to which the depth falls back between the operands of & and |.
  struct Level {
    const Token* bracket;
    int outside;
    int floor;
  };
  std::vector<Level> open{{nullptr, 0, 0}};
  int depth = 0;
  bool needs_operand = true;
  for (const Token& token : tokens) {
    const std::string& spelling = token.spelling;
    const bool operand = spelling[0] == '"' || spelling == "0" || spelling == "1";
    const bool prefix = contains(std::string_view("!FGX("), spelling[0]);
    if (needs_operand != (operand || prefix)) {
      fail(token, needs_operand ? "a name or a bracket should come before this"
                                : "an operator such as & or U should come before this");
    }
    needs_operand = !operand && spelling != ")";
    if (spelling == ")") {
      if (open.size() == 1) fail(token, "this bracket was never opened");
      depth = open.back().outside;
      open.pop_back();
    }
    if (spelling == "(") open.push_back({&token, depth, depth + 1});
    if (spelling == "->" || spelling == "<->" || spelling == "xor") ++open.back().floor;
    depth =
        spelling == "&" || spelling == "|" ? open.back().floor : depth + (needs_operand ? 1 : 0);
    if (depth > formula_depth_limit || open.back().floor > formula_depth_limit) {
      throw InputError("the formula is nested more than {} deep, which is the limit{}",
                       formula_depth_limit, underline(text, token.offset, token.length));
    }
  }
  if (tokens.empty()) throw InputError("the formula is empty");
  if (needs_operand) fail(tokens.back(), "the formula ends too soon after this");
  if (open.size() > 1) fail(*open.back().bracket, "this bracket is never closed");
}

}  // namespace

spot::formula parse_formula(std::string_view text, const Alphabet& alphabet) try {
  const std::vector<Token> tokens = tokenize(text, alphabet.propositions());
  check_shape(text, tokens);
  std::string plain;
  for (const Token& token : tokens) plain += token.spelling + ' ';
  const spot::parsed_formula parsed = spot::parse_infix_psl(plain);
  if (!parsed.errors.empty()) {
    throw InputError("{}{}", parsed.errors.front().second, underline(text, 0, text.size()));
  }
  return parsed.f;
} catch (const InputError& error) {
  const auto name = find_unquoted_name(text, alphabet.propositions());
  const auto advice = advise_on_dialect(text, alphabet.propositions());
  if (!name && advice) throw InputError("{}\n{}", error.what(), *advice);
  if (!name) throw;
  throw InputError("{}\nthe name {} is not a plain word, so put it in quotes: {}", error.what(),
                   *name, spell(*name));
}

std::string bracketed(const spot::formula& formula, const Alphabet& alphabet) {
  static const std::map<op, std::string> symbols{
      {op::tt, "true"},   {op::ff, "false"},     {op::Not, "!"},      {op::X, "X "},
      {op::F, "F "},      {op::G, "G "},         {op::And, " & "},    {op::Or, " | "},
      {op::U, " U "},     {op::R, " R "},        {op::W, " W "},      {op::M, " M "},
      {op::Xor, " xor "}, {op::Implies, " -> "}, {op::Equiv, " <-> "}};
  if (formula.is(op::ap)) return spell(proposition(formula, alphabet));
  std::vector<std::string> operands;
  for (const spot::formula& operand : formula) {
    // `(F a) U b` needs no brackets to parse, but a reader should not have to know that.
    const bool bare =
        operand.size() == 0 || operand.is(op::Not) || (operand.size() == 1 && formula.size() == 1);
    const std::string text = bracketed(operand, alphabet);
    operands.push_back(bare ? text : "(" + text + ")");
  }
  const std::string& symbol = symbols.at(formula.kind());
  return operands.size() > 1 ? join(operands, symbol) : symbol + join(operands, "");
}

LabelSet labels_satisfying(const spot::formula& formula, const Alphabet& alphabet) {
  const auto operand = [&](unsigned index) { return labels_satisfying(formula[index], alphabet); };
  const LabelSet all = alphabet.all();
  switch (formula.kind()) {
    case op::ap:
      return alphabet.having(proposition(formula, alphabet));
    case op::Not:
      return all & ~operand(0);
    case op::Xor:
      return operand(0) ^ operand(1);
    case op::Equiv:
      return all & ~(operand(0) ^ operand(1));
    case op::Implies:
      return (all & ~operand(0)) | operand(1);
    default:  // true and false are the conjunction and the disjunction of nothing
      const bool conjunction = formula.is(op::And, op::tt);
      LabelSet result = conjunction ? all : LabelSet();
      for (unsigned index = 0; index < formula.size(); ++index) {
        result = conjunction ? result & operand(index) : result | operand(index);
      }
      return result;
  }
}

}  // namespace genz
