#include "genz/logic/mission.hpp"

#include "genz/core/error.hpp"
#include "genz/logic/translate.hpp"

namespace genz {
namespace {

constexpr std::size_t orders_kept = 1000;

std::vector<const Automaton*> refutations(const Translation& translation) {
  std::vector<const Automaton*> result;
  for (const Part& part : translation.parts) result.push_back(&part.refutes);
  return result;
}

Automaton mark_holding(const Monitor& monitor, int labels) {
  Automaton marked(labels, 1);
  for (int state = 0; state < monitor.states(); ++state) {
    for (int label = 0; label < labels; ++label) {
      marked.add({monitor.next(state, label), monitor.holding(state)[label] ? 1U : 0U});
      marked.end_cell();
    }
  }
  return marked;
}

[[noreturn]] void refuse(const Translation& translation, const Part& part) {
  std::string reason = std::format("`{}` cannot be met", part.text);
  if (!part.accepts.next(0).empty()) reason += " together with the rest of it";
  if (!translation.impossible_condition.empty()) {
    reason += std::format("; `{}` is true nowhere", translation.impossible_condition);
  }
  throw InputError("the formula is unsatisfiable in this world: {}\n  it was read as {}", reason,
                   translation.reading);
}

}  // namespace

Mission::Mission(const std::string& formula, const Alphabet& alphabet)
    : Mission(formula, translate(formula, alphabet)) {}

Mission::Mission(std::string formula, const Translation& translation)
    : formula_(std::move(formula)),
      reading_(translation.reading),
      persistence_(translation.persistence),
      has_repetition_(translation.has_repetition),
      accepts_(multiply(translation)),
      monitor_(accepts_, refutations(translation), recurrence_marks_),
      settling_(mark_holding(monitor_, accepts_.labels()), Monitor::initial) {}

/// The product of the parts. The goals come last, so that the other parts' marks come first.
Automaton Mission::multiply(const Translation& translation) {
  std::optional<Automaton> product;
  for (const bool goal : {false, true}) {
    for (const Part& part : translation.parts) {
      if (part.misses_goal.has_value() != goal) continue;
      product = product ? intersect(*product, part.accepts) : part.accepts;
      if (product->next(0).empty()) refuse(translation, part);
      for (int mark = 1; mark <= part.accepts.marks() && part.is_recurrence; ++mark)
        recurrence_marks_ |= std::uint64_t{1} << (product->marks() - mark);
      if (goal) {
        written_order_.push_back(static_cast<int>(goals_.size()));
        goals_.push_back(part.goal_text);
        goal_watchers_.emplace_back(*part.misses_goal);
      } else {
        other_marks_ = product->marks();
      }
    }
  }
  return std::move(*product);
}

std::shared_ptr<const DegeneralisedAutomaton> Mission::degeneralised(
    const std::vector<int>& order) const {
  const std::scoped_lock lock(degeneralised_mutex_);
  if (degeneralised_.size() > orders_kept) degeneralised_.clear();
  auto& kept = degeneralised_[order];
  if (!kept)
    kept = std::make_shared<DegeneralisedAutomaton>(goal_watchers_, order, accepts_, other_marks_);
  return kept;
}

std::shared_ptr<const DegeneralisedAutomaton> Mission::degeneralised() const {
  return degeneralised(written_order_);
}

}  // namespace genz
