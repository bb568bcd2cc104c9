#include "genz/methods/ltl2action/progression.hpp"

#include <algorithm>

#include "genz/agent/agent.hpp"
#include "genz/core/text.hpp"

namespace genz {
namespace {

constexpr std::size_t operand_limit = 2000;

}  // namespace

Formulas::Formulas(const Alphabet& alphabet) : members_(alphabet.members()) {
  intern({Kind::truth});
  intern({Kind::falsity});
}

int Formulas::intern(const Term& term) {
  const auto [entry, added] = numbers_.try_emplace(term, size());
  if (added) terms_.push_back(term);
  return entry->second;
}

int Formulas::literal(int proposition, bool negated) {
  const int plain = intern({Kind::proposition, proposition});
  return negated ? intern({Kind::negation, 0, plain}) : plain;
}

int Formulas::until(int left, int right) {
  if (right == truth || right == falsity || left == falsity) return right;
  return intern(left == truth ? Term{Kind::eventually, 0, right}
                              : Term{Kind::until, 0, left, right});
}

int Formulas::from(const Tree& tree) {
  if (tree.kind == Kind::always || tree.kind == Kind::release) {
    throw UnsupportedFormula(
        "LTL2Action needs a formula that can be finished, and this one asks for something to hold "
        "forever");
  }
  std::vector<int> operands;
  for (const Tree& operand : tree.operands) operands.push_back(from(operand));
  switch (tree.kind) {
    case Kind::both:
    case Kind::either:
      return junction(tree.kind, operands);
    case Kind::until:
      return until(operands[0], operands[1]);
    case Kind::eventually:
      return until(truth, operands[0]);
    default:
      return intern({tree.kind, tree.proposition, operands.empty() ? none : operands[0]});
  }
}

int Formulas::progress(int formula, Label label) {
  const std::size_t cell = formula * members_.size() + label;
  if (cell < progressed_.size() && progressed_[cell] != none) return progressed_[cell];
  const auto [kind, proposition, left, right] = terms_[formula];
  int result = formula;
  if (kind == Kind::proposition) result = contains(members_[label], proposition) ? truth : falsity;
  if (kind == Kind::negation) result = progress(left, label) == truth ? falsity : truth;
  if (kind == Kind::next) result = left;
  if (kind == Kind::both || kind == Kind::either)
    result = junction(kind, {progress(left, label), progress(right, label)});
  if (kind == Kind::eventually) result = either({progress(left, label), formula});
  if (kind == Kind::until)
    result = either({progress(right, label), both({progress(left, label), formula})});
  progressed_.resize(terms_.size() * members_.size(), none);
  return progressed_[cell] = result;
}

void Formulas::flatten(Kind kind, int formula, std::vector<int>& operands) const {
  for (; terms_[formula].kind == kind; formula = terms_[formula].right)
    operands.push_back(terms_[formula].left);
  operands.push_back(formula);
}

int Formulas::junction(Kind kind, const std::vector<int>& given) {
  std::vector<int> operands;
  for (const int operand : given) flatten(kind, operand, operands);

  // Below an ∨, conjunctions are multiplied out. That leaves finitely many formulas to progress to.
  for (std::size_t index = 0;
       kind == Kind::either && operands.size() > 1 && index < operands.size(); ++index) {
    std::vector<int> factors;
    flatten(Kind::both, operands[index], factors);
    const auto nested =
        std::ranges::find(factors, Kind::either, [&](int factor) { return terms_[factor].kind; });
    if (nested == factors.end()) continue;
    std::vector<int> choices;
    flatten(Kind::either, *nested, choices);
    operands[index] = falsity;
    for (const int choice : choices) {
      *nested = choice;
      flatten(Kind::either, both(factors), operands);
    }
    if (operands.size() > operand_limit)
      throw UnsupportedFormula("LTL2Action's progression of it grows too large");
  }

  std::ranges::sort(operands, [&](int left, int right) { return compare(left, right) < 0; });
  const auto absorbs = [&](int kept, int other) {
    return kind == Kind::both ? implies(kept, other) : implies(other, kept);
  };
  std::vector<int> kept{kind == Kind::both ? truth : falsity};
  for (const int operand : operands) {
    if (std::ranges::any_of(kept, [&](int other) { return absorbs(other, operand); })) continue;
    std::erase_if(kept, [&](int other) { return absorbs(operand, other); });
    kept.push_back(operand);
  }
  int result = kept.back();
  for (auto index = std::ssize(kept) - 2; index >= 0; --index)
    result = intern({kind, 0, kept[index], result});
  return result;
}

/// By structure, so that a formula's tree does not depend on which formulas came before it.
std::strong_ordering Formulas::compare(int left, int right) const {
  if (left == right) return std::strong_ordering::equal;
  const Term& first = terms_[left];
  const Term& second = terms_[right];
  const auto order =
      std::pair(first.kind, first.proposition) <=> std::pair(second.kind, second.proposition);
  if (order != 0) return order;
  return first.left != second.left ? compare(first.left, second.left)
                                   : compare(first.right, second.right);
}

bool Formulas::implies(int premise, int conclusion) {
  if (premise == conclusion || premise == falsity || conclusion == truth) return true;
  const long pair = static_cast<long>(premise) << 32 | conclusion;
  const auto known = implications_.find(pair);
  if (known != implications_.end()) return known->second;
  const bool derived = derive(premise, conclusion);
  implications_[pair] = derived;
  return derived;
}

/// Sound, and only as complete as the usual rules of syntax.
bool Formulas::derive(int premise, int conclusion) {
  const Term from = terms_[premise];
  const Term to = terms_[conclusion];
  if (from.kind == Kind::either)
    return implies(from.left, conclusion) && implies(from.right, conclusion);
  if (to.kind == Kind::both) return implies(premise, to.left) && implies(premise, to.right);
  if (from.kind == Kind::both &&
      (implies(from.left, conclusion) || implies(from.right, conclusion)))
    return true;
  if (to.kind == Kind::either) return implies(premise, to.left) || implies(premise, to.right);
  if (to.kind == Kind::eventually) {
    const int later = from.kind == Kind::until                                   ? from.right
                      : from.kind == Kind::eventually || from.kind == Kind::next ? from.left
                                                                                 : none;
    return implies(premise, to.left) || (later != none && implies(later, conclusion));
  }
  if (to.kind != Kind::until) return false;
  return implies(premise, to.right) || (from.kind == Kind::until && implies(from.left, to.left) &&
                                        implies(from.right, conclusion));
}

}  // namespace genz
