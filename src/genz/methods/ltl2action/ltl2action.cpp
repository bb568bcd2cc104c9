// LTL2Action (Vaezipoor, Li, Toro Icarte and McIlraith, ICML 2021): the policy sees what is left of
// the formula, through a relational graph network over its syntax tree.
#include <ranges>
#include <unordered_map>

#include "genz/logic/sampler.hpp"
#include "genz/methods/conditioned/policy.hpp"
#include "genz/methods/ltl2action/progression.hpp"

namespace genz {
namespace {

/// A node gets messages from itself, and from its sole, left and right operands.
enum Relation : std::uint8_t { itself, sole_operand, left_operand, right_operand, relations };

constexpr int first_proposition_token = static_cast<int>(Tree::Kind::proposition);

struct Stage {
  Range chains;  ///< that are conjoined
  ChainShape shape;
};

constexpr std::array stages{Stage{{1, 1}, {{1, 1}, {1, 1}, {0, 1}}},
                            Stage{{1, 1}, {{1, 2}, {1, 1}, {0, 1}}},
                            Stage{{1, 2}, {{1, 3}, {1, 2}, {0, 2}}}};

class FormulaSpace final : public TaskSpace {
 public:
  explicit FormulaSpace(const ConditionedPolicy& policy)
      : propositions_(static_cast<int>(policy.alphabet.propositions().size())),
        rounds_(policy.settings.counts.at("rounds")),
        formulas_(policy.alphabet) {}

  int draw(int stage, Random& random) override {
    const auto& [count, shape] = stages.at(stage);
    std::vector<int> chains(count.draw(random));
    for (int& chain : chains) chain = formula_of(sample_chain(shape, propositions_, random));
    return formulas_.both(chains);
  }

  int next(int task, Label label) override {
    const int rest = formulas_.progress(task, label);
    return rest == Formulas::truth ? solved : rest == Formulas::falsity ? failed : rest;
  }

  std::vector<int> tasks_for(const Mission& mission, const Alphabet& names) override {
    return {formulas_.from(syntax_tree(mission.formula(), names))};
  }

  // h ← tanh(b + Σ W_r·[h_u ‖ h⁰_u]) over the node itself and its operands u. Nothing flows down
  // the tree, so a part that several formulas share needs only one node.
  Tape::Table encode(Tape& tape, std::span<const int> tasks) override {
    Graph graph;
    std::vector<int> roots;
    for (const int task : tasks) roots.push_back(add_node(task, graph));
    const int nodes = static_cast<int>(graph.tokens.size());
    const auto heard = [&](Tape::Table states) {
      return tape.route(states, graph.links, nodes * relations, relations);
    };
    Tape::Table states = tape.pick(tape.weights("tokens"), graph.tokens);
    const Tape::Table constant = tape.affine(heard(states), "first");
    for (int round = 0; round < rounds_; ++round) {
      const Tape::Table inputs = heard(states);
      states = tape.apply(Curve::tanh, tape.add_product(constant, inputs, tape.weights("current")));
    }
    return tape.affine(tape.pick(states, roots), "root");
  }

 private:
  struct Graph {
    std::unordered_map<int, int> nodes;
    std::vector<int> tokens;
    Tape::Links links;  ///< to a row for each node and relation
  };

  int add_node(int formula, Graph& graph) const {
    const auto [entry, added] = graph.nodes.try_emplace(formula, graph.tokens.size());
    const int node = entry->second;
    if (!added) return node;
    const auto [kind, proposition, left, right] = formulas_[formula];
    graph.tokens.push_back(static_cast<int>(kind) + proposition);
    const int row = node * relations;
    graph.links.add(node, row + itself);
    if (left != Formulas::none)
      graph.links.add(add_node(left, graph),
                      row + (right == Formulas::none ? sole_operand : left_operand));
    if (right != Formulas::none) graph.links.add(add_node(right, graph), row + right_operand);
    return node;
  }

  int formula_of(const std::vector<Leg>& legs) {
    int rest = Formulas::truth;
    for (const Leg& leg : legs | std::views::reverse) {
      std::vector<int> goals;
      std::vector<int> guards;
      for (const int goal : leg.reach) goals.push_back(formulas_.literal(goal));
      for (const int hazard : leg.avoid) guards.push_back(formulas_.literal(hazard, true));
      rest =
          formulas_.until(formulas_.both(guards), formulas_.both({formulas_.either(goals), rest}));
    }
    return rest;
  }

  int propositions_;
  int rounds_;
  Formulas formulas_;
};

class Ltl2Action final : public ConditionedMethod {
 public:
  Ltl2Action() : ConditionedMethod("ltl2action", "LTL2Action") {}

  [[nodiscard]] std::vector<Block> encoder(const ConditionedRecipe& recipe,
                                           const Alphabet& alphabet) const override {
    const int width = recipe.width;
    const int tokens = first_proposition_token + static_cast<int>(alphabet.propositions().size());
    const float deviation = 1 / std::sqrt(static_cast<float>(relations * width));
    return joined({{{"tokens", tokens, width, 1}, {"current", relations * width, width, deviation}},
                   affine_blocks("first", relations * width, width),
                   affine_blocks("root", width, width)});
  }

  [[nodiscard]] std::unique_ptr<TaskSpace> tasks(const ConditionedPolicy& policy) const override {
    return std::make_unique<FormulaSpace>(policy);
  }

  [[nodiscard]] std::vector<float> thresholds(const ConditionedPolicy& /*policy*/) const override {
    return {0.9F, 0.9F};
  }

 private:
  void add_settings(ConfigSchema& schema, ConditionedRecipe& recipe) const override {
    schema.add("rounds", recipe.counts["rounds"], 1, 64);
  }
};

}  // namespace

const Method& ltl2action_method() {
  static const Ltl2Action definition;
  return definition;
}

}  // namespace genz
