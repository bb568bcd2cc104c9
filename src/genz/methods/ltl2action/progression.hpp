#pragma once

#include <map>
#include <unordered_map>

#include "genz/logic/translate.hpp"

namespace genz {

/// Co-safe formulas as binary trees with shared parts, so that equal formulas have one number.
/// Every formula is made simplified, which keeps progression from growing it without end.
class Formulas {
 public:
  using Kind = Tree::Kind;

  static constexpr int none = -1;
  static constexpr int truth = 0;
  static constexpr int falsity = 1;

  struct Term {
    Kind kind;
    int proposition = 0;
    int left = none;  ///< or the sole operand
    int right = none;

    auto operator<=>(const Term&) const = default;
  };

  explicit Formulas(const Alphabet& alphabet);

  [[nodiscard]] const Term& operator[](int formula) const { return terms_[formula]; }
  [[nodiscard]] int size() const { return static_cast<int>(terms_.size()); }

  int literal(int proposition, bool negated = false);
  int until(int left, int right);
  int both(const std::vector<int>& operands) { return junction(Kind::both, operands); }
  int either(const std::vector<int>& operands) { return junction(Kind::either, operands); }

  /// Throws UnsupportedFormula unless it is co-safe.
  int from(const Tree& tree);

  /// What must hold from the next step on, for the formula to hold at a step with this label.
  int progress(int formula, Label label);

 private:
  int intern(const Term& term);
  int junction(Kind kind, const std::vector<int>& operands);
  void flatten(Kind kind, int formula, std::vector<int>& operands) const;
  [[nodiscard]] std::strong_ordering compare(int left, int right) const;
  bool implies(int premise, int conclusion);
  bool derive(int premise, int conclusion);

  std::vector<std::vector<int>> members_;
  std::vector<Term> terms_;
  std::map<Term, int> numbers_;
  std::vector<int> progressed_;                  ///< by formula and label, or `none`
  std::unordered_map<long, bool> implications_;  ///< by premise and conclusion, side by side
};

}  // namespace genz
