#include "genz/logic/translate.hpp"

#include <bit>
#include <cstring>
#include <map>
#include <mutex>
#include <ranges>
#include <spot/misc/optionmap.hh>
#include <spot/tl/nenoform.hh>
#include <spot/tl/unabbrev.hh>
#include <spot/twaalgos/translate.hh>

#include "genz/core/child_process.hpp"
#include "genz/core/error.hpp"
#include "genz/core/text.hpp"
#include "genz/logic/syntax.hpp"

namespace genz {
namespace {

using spot::formula;
using spot::op;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds time_limit(4);
constexpr std::size_t memory_limit = 512 << 20;

/// Up to this many temporal operators, a translation is sure to be quick.
constexpr int harmless_operators = 8;

/// Splits conjunctions, also under G and behind a negation. Twelve goals in any order make half a
/// million edges when translated whole, and twelve two-state automata when translated apart.
void split(const formula& whole, bool always, std::vector<formula>& parts) {
  const bool hidden = whole.is(op::Not) && !whole.is_boolean();
  const formula plain = hidden ? spot::negative_normal_form(whole) : whole;
  if (plain.is(op::And) && !plain.is_boolean()) {
    for (const formula& operand : plain) split(operand, always, parts);
  } else if (plain.is(op::G)) {
    split(plain[0], true, parts);
  } else if (const formula part = always ? formula::G(plain) : plain; !contains(parts, part)) {
    parts.push_back(part);
  }
}

bool is_large(const formula& part) {
  int operators = 0;
  formula(part).traverse([&](const formula& node) {
    if (!node.is_boolean() && !node.is(op::And, op::Or, op::Not)) ++operators;
    return node.is_boolean() || operators > harmless_operators;
  });
  return operators > harmless_operators;
}

/// Rewrites a formula over the binary digits of a label's number, where labels that the formula
/// cannot tell apart share a number. Spot thus sees at most eight variables, and only the labels
/// that the world can produce, however many propositions there are.
class Encoding {
 public:
  Encoding(const formula& original, const Alphabet& alphabet) : code_of_(alphabet.size()) {
    formula(original).traverse([&](const formula& node) {
      if (node.is_boolean() && !conditions_.contains(node))
        refine(conditions_[node] = labels_satisfying(node, alphabet));
      return node.is_boolean();
    });
    encoded = encode(original);
  }

  [[nodiscard]] bdd cube(int label, spot::twa_graph& automaton) const {
    bdd result = bddtrue;
    for (int index = 0; index < digits(); ++index) {
      const int variable = automaton.register_ap(digit(index));
      result &= (code_of_[label] >> index & 1) != 0 ? bdd_ithvar(variable) : bdd_nithvar(variable);
    }
    return result;
  }

  formula encoded;

 private:
  [[nodiscard]] int digits() const { return std::bit_width(static_cast<unsigned>(codes_ - 1)); }
  static formula digit(int index) { return formula::ap(std::format("digit{}", index)); }

  void refine(const LabelSet& condition) {
    std::map<std::pair<int, bool>, int> codes;
    for (std::size_t label = 0; label < code_of_.size(); ++label) {
      code_of_[label] =
          codes.try_emplace({code_of_[label], condition[label]}, codes.size()).first->second;
    }
    codes_ = static_cast<int>(codes.size());
  }

  /// Spare numbers must behave like a real one, so conditions list the numbers that differ from 0.
  [[nodiscard]] formula encode(const formula& node) const {
    if (!node.is_boolean())
      return formula(node).map([&](const formula& operand) { return encode(operand); });
    const LabelSet& condition = conditions_.at(node);
    std::map<int, formula> terms;
    for (std::size_t label = 0; label < code_of_.size(); ++label) {
      const int code = code_of_[label];
      if (condition[label] == condition[0] || terms.contains(code)) continue;
      std::vector<formula> literals;
      for (int index = 0; index < digits(); ++index) {
        literals.push_back((code >> index & 1) != 0 ? digit(index) : formula::Not(digit(index)));
      }
      terms[code] = formula::And(literals);
    }
    const auto listed = terms | std::views::values;
    const formula differing = formula::Or({listed.begin(), listed.end()});
    return condition[0] ? formula::Not(differing) : differing;
  }

  std::map<formula, LabelSet> conditions_;
  std::vector<int> code_of_;
  int codes_ = 1;
};

/// An automaton as words that can cross a pipe: its marks and states, and then for each cell the
/// number of its edges followed by their targets and marks.
std::string translate_to_words(const formula& part, const Alphabet& alphabet) {
  const Encoding encoding(part, alphabet);
  spot::option_map options;
  options.set("relabel-bool", 0);  // either would undo the encoding
  options.set("relabel-overlap", 0);
  spot::translator translator(&options);
  translator.set_type(spot::postprocessor::GeneralizedBuchi);
  translator.set_pref(spot::postprocessor::Deterministic);
  translator.set_level(spot::postprocessor::Medium);
  const spot::twa_graph_ptr graph = translator.run(encoding.encoded);

  std::vector<bdd> cubes(alphabet.size());
  for (int label = 0; label < alphabet.size(); ++label) cubes[label] = encoding.cube(label, *graph);
  const unsigned initial = graph->get_init_state_number();
  const auto swapped = [&](unsigned state) {
    return state == initial ? 0 : state == 0 ? initial : state;
  };

  std::vector<std::uint64_t> words{graph->num_sets(), graph->num_states()};
  for (unsigned state = 0; state < graph->num_states(); ++state) {
    for (const bdd& cube : cubes) {
      const std::size_t count = words.size();
      words.push_back(0);
      for (const auto& edge : graph->out(swapped(state))) {
        if (graph->acc().is_f() || bdd_implies(cube, edge.cond) == 0) continue;
        std::uint64_t marks = 0;
        for (const unsigned mark : edge.acc.sets()) marks |= std::uint64_t{1} << mark;
        words.insert(words.end(), {swapped(edge.dst), marks});
        ++words[count];
      }
    }
  }
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof words[0]};
}

/// The first formula is the largest. They are translated together, since a fork is slow.
std::vector<Automaton> automata_of(const std::vector<formula>& formulas, const Alphabet& alphabet,
                                   Clock::time_point deadline) try {
  const auto job = [&] {
    std::string bytes;
    for (const formula& one : formulas) bytes += translate_to_words(one, alphabet);
    return bytes;
  };
  const auto bytes = is_large(formulas[0]) ? run_bounded(job, deadline, memory_limit) : job();
  if (!bytes || Clock::now() > deadline) {
    throw InputError(
        "the formula's automaton is too large: translating it is past the limit of {} s or {} MiB",
        time_limit.count(), memory_limit >> 20);
  }
  std::vector<std::uint64_t> words(bytes->size() / sizeof(std::uint64_t));
  std::memcpy(words.data(), bytes->data(), bytes->size());

  std::vector<Automaton> automata;
  for (auto word = words.begin(); word != words.end();) {
    Automaton automaton(alphabet.size(), static_cast<int>(*word++));
    for (std::uint64_t cells = *word++ * alphabet.size(); cells > 0; --cells) {
      for (std::uint64_t edges = *word++; edges > 0; --edges, word += 2)
        automaton.add({static_cast<int>(word[0]), word[1]});
      automaton.end_cell();
    }
    automata.push_back(automaton.pruned());
  }
  return automata;
} catch (const ChildFailure& failure) {
  // Spot has no type of exception for this limit.
  if (!std::string_view(failure.what()).starts_with("Too many acceptance sets"))
    throw InputError("Spot could not translate the formula: {}", failure.what());
  throw InputError(
      "the formula has too many eventualities: one part of its top-level conjunction, or that "
      "part's negation, needs more than the {} acceptance sets that Spot has",
      spot::acc_cond::mark_t::max_accsets());
}

std::string find_impossible_condition(const formula& whole, const Alphabet& alphabet) {
  std::string found;
  formula(whole).traverse([&](const formula& node) {
    std::vector<formula> conditions;
    for (const formula& operand : node) {
      if (node.is(op::And) && operand.is_boolean()) conditions.push_back(operand);
    }
    const formula condition = node.is_boolean() ? node : formula::And(conditions);
    if (found.empty() && labels_satisfying(condition, alphabet).none())
      found = bracketed(condition, alphabet);
    return node.is_boolean();
  });
  return found;
}

Tree tree_of(const formula& node, int& budget) {
  using enum Tree::Kind;
  static const std::map<op, Tree::Kind> kinds{
      {op::X, next},    {op::U, until},      {op::F, eventually},  {op::G, always},
      {op::R, release}, {op::Not, negation}, {op::And, both},      {op::Or, either},
      {op::tt, truth},  {op::ff, falsity},   {op::ap, proposition}};
  // Each <-> and xor doubles its operands.
  if (--budget < 0) throw InputError("the formula is too large to write out without <-> and xor");
  Tree tree{kinds.at(node.kind()), node.is(op::ap) ? std::stoi(node.ap_name()) : 0};
  for (const formula& operand : node) tree.operands.push_back(tree_of(operand, budget));
  return tree;
}

// Spot's formulas and BDDs are global. None outlives the lock, so the order in which it sorts
// operands, which is that of their creation, is the order in which they were written.
std::mutex spot_mutex;

/// Spot would start with half a million BDD nodes, and clearing those takes longer than all the
/// rest of a short run. It leaves tables that are running already alone, and they grow as needed.
void start_small_bdd_tables() {
  if (bdd_isrunning() != 0) return;
  bdd_init(1 << 14, 2);
  bdd_setcacheratio(16);
  bdd_setmaxincrease(1 << 19);
  bdd_setvarnum(2);
  bdd_gbc_hook(nullptr);  // which would print each collection
}

}  // namespace

Tree syntax_tree(std::string_view text, const Alphabet& alphabet) {
  const std::scoped_lock lock(spot_mutex);
  int budget = 1'000'000;
  return tree_of(
      spot::unabbreviate(spot::negative_normal_form(parse_formula(text, alphabet)), "MW"), budget);
}

Translation translate(std::string_view text, const Alphabet& alphabet) {
  const std::scoped_lock lock(spot_mutex);
  const Clock::time_point deadline = Clock::now() + time_limit;
  start_small_bdd_tables();

  const formula whole = parse_formula(text, alphabet);
  Translation translation{.reading = bracketed(whole, alphabet),
                          .impossible_condition = find_impossible_condition(whole, alphabet)};
  std::vector<formula> parts;
  split(whole, false, parts);
  for (const formula& part : parts) {
    const formula goal = part.get_child_of({op::G, op::F});
    const bool counted = goal && goal.is_syntactic_guarantee();
    std::vector<formula> wanted{part, formula::Not(part)};
    if (counted) wanted.push_back(formula::Not(part[0]));
    std::vector<Automaton> automata = automata_of(wanted, alphabet, deadline);
    Part& result = translation.parts.emplace_back(bracketed(part, alphabet), std::move(automata[0]),
                                                  std::move(automata[1]));
    result.is_recurrence =
        part.is_eventual() && part.is_universal() && part.is_syntactic_recurrence();
    if (goal) translation.has_repetition = true;
    if (counted) {
      result.misses_goal = std::move(automata[2]);
      result.goal_text = bracketed(goal, alphabet);
    }
    if (const formula stay = part.get_child_of({op::F, op::G}); stay && stay.is_boolean()) {
      translation.persistence =
          translation.persistence.value_or(alphabet.all()) & labels_satisfying(stay, alphabet);
    }
  }
  return translation;
}

}  // namespace genz
