#include <algorithm>
#include <utility>

#include "genz/methods/genz/planner.hpp"

namespace genz {
namespace {

/// Shows the policy the next cell at which the automaton moves, or one on the way to it.
class GridLookahead final : public Planner {
 public:
  explicit GridLookahead(Strategy strategy) : strategy_(std::move(strategy)) {}

  void begin(const Situation& now) override {
    chart_ = {};
    now.batch.survey(now.lane, chart_);
    strategy_.plan(chart_, now.place(), now.tracker);
    strayed_ = false;
    lead_on(now);
  }

  bool update(const Situation& now) override {
    const int state = current().state;
    const SearchGraph::Arc* expected = strategy_.best(strategy_.current());
    const int least = expected != nullptr ? strategy_.cost(*expected) : 0;

    const bool discovered = chart_.unseen > 0 && now.batch.survey(now.lane, chart_);
    const std::optional<int> cost = discovered ? std::nullopt : strategy_.advance(now.place());
    if (!cost) {
      strategy_.plan(chart_, now.place(), now.tracker);
    } else if (*cost > least) {
      strayed_ = true;
    } else if (current().state != state) {
      strayed_ = false;
    } else if (now.place() != focus.target) {
      return false;
    }
    lead_on(now);
    return true;
  }

  [[nodiscard]] std::optional<Label> goal() const override { return strategy_.goal(); }

 private:
  [[nodiscard]] const SearchGraph::Node& current() const {
    return strategy_.graph().node(strategy_.current());
  }

  /// After a wrong turn, or when every step matters, the policy is led a cell at a time.
  [[nodiscard]] int lead() const {
    return strayed_ || strategy_.aim() == Strategy::Aim::survive ? 1 : chart_.lead;
  }

  void lead_on(const Situation& now) {
    const Automaton& automaton = strategy_.automaton();
    const int state = current().state;
    focus = {};
    int node = strategy_.current();
    int steps = 0;
    while (const SearchGraph::Arc* arc = strategy_.best(node)) {
      const int from = std::exchange(node, arc->node);
      focus.target = strategy_.graph().node(node).stop;
      if (++steps == lead() || strategy_.is_milestone(from, *arc)) break;
    }

    // The way there leaves the automaton where it is, so any label that would move it is avoided.
    // A neighbouring cell needs no such warnings.
    for (int label = 0; label < automaton.labels(); ++label) {
      const std::span<const Edge> edges = automaton.next(state, label);
      focus.avoid[label] = std::ranges::find(edges, state, &Edge::target) == edges.end();
    }
    if (steps == 1) focus.avoid &= now.tracker.mission().monitor().violating(now.tracker.state());
  }

  Strategy strategy_;
  Chart chart_;
  bool strayed_ = false;
};

}  // namespace

std::unique_ptr<Planner> make_grid_lookahead(Strategy strategy) {
  return std::make_unique<GridLookahead>(std::move(strategy));
}

}  // namespace genz
