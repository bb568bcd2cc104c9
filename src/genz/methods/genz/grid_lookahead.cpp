#include <algorithm>
#include <utility>

#include "genz/methods/genz/planner.hpp"

namespace genz {
namespace {

/// Shows the policy the next cell at which the automaton moves, or one on the way to it.
class GridLookahead final : public Planner {
 public:
  explicit GridLookahead(ProductPlanner product) : product_(std::move(product)) {}

  void begin(const Situation& now) override {
    chart_ = {};
    now.batch.survey(now.env, chart_);
    product_.plan(chart_, now.place(), now.monitor);
    strayed_ = false;
    lead_on(now);
  }

  bool update(const Situation& now) override {
    const int state = current().state;
    const ProductGraph::Arc* expected = product_.best(product_.current());
    const int least = expected != nullptr ? product_.cost(*expected) : 0;

    const bool discovered = chart_.unseen > 0 && now.batch.survey(now.env, chart_);
    const std::optional<int> cost = discovered ? std::nullopt : product_.advance(now.place());
    if (!cost) {
      product_.plan(chart_, now.place(), now.monitor);
    } else if (*cost > least) {
      strayed_ = true;
    } else if (current().state != state) {
      strayed_ = false;
    } else if (now.place() != subgoal.target) {
      return false;
    }
    lead_on(now);
    return true;
  }

  [[nodiscard]] std::optional<Label> goal() const override { return product_.goal(); }

 private:
  [[nodiscard]] const ProductGraph::Node& current() const {
    return product_.graph().node(product_.current());
  }

  /// After a wrong turn, or when every step matters, the policy is led a cell at a time.
  [[nodiscard]] int lead() const {
    return strayed_ || product_.aim() == ProductPlanner::Aim::survive ? 1 : chart_.lead;
  }

  void lead_on(const Situation& now) {
    const Automaton& automaton = product_.automaton();
    const int state = current().state;
    subgoal = {};
    int node = product_.current();
    int steps = 0;
    while (const ProductGraph::Arc* arc = product_.best(node)) {
      const int from = std::exchange(node, arc->node);
      subgoal.target = product_.graph().node(node).stop;
      if (++steps == lead() || product_.is_milestone(from, *arc)) break;
    }

    // The way there leaves the automaton where it is, so any label that would move it is avoided.
    // A neighbouring cell needs no such warnings.
    for (int label = 0; label < automaton.labels(); ++label) {
      const std::span<const Edge> edges = automaton.next(state, label);
      subgoal.avoid[label] = std::ranges::find(edges, state, &Edge::target) == edges.end();
    }
    if (steps == 1) subgoal.avoid &= now.monitor.mission().monitor().violating(now.monitor.state());
  }

  ProductPlanner product_;
  Chart chart_;
  bool strayed_ = false;
};

}  // namespace

std::unique_ptr<Planner> make_grid_lookahead(ProductPlanner product) {
  return std::make_unique<GridLookahead>(std::move(product));
}

}  // namespace genz
