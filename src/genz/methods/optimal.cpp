#include "genz/methods/optimal.hpp"

#include <algorithm>

#include "genz/core/error.hpp"
#include "genz/plan/strategy.hpp"

namespace genz {
namespace {

class OptimalAgent final : public Agent {
 public:
  OptimalAgent(const Assignment& assignment, bool written_order)
      : automata_(assignment.mission),
        charts_(assignment.lanes),
        strategies_(assignment.lanes,
                    Strategy(automata_, {true, written_order, assignment.horizon,
                                         assignment.world.alphabet.background()})) {}

  [[nodiscard]] Sensors sensors() const override { return Sensors::compact; }

  void begin(Batch& batch, int lane, Tracker& tracker) override {
    charts_[lane] = {.all_seeing = true};
    batch.survey(lane, charts_[lane]);
    strategies_[lane].plan(charts_[lane], batch.places[lane], tracker);
  }

  void act(Batch& batch, std::span<Tracker> trackers, std::span<const std::uint8_t> active,
           ColumnView actions) override {
    for (int lane = 0; lane < std::ssize(active); ++lane) {
      if (active[lane] == 0) continue;
      Strategy& strategy = strategies_[lane];
      const int place = batch.places[lane];
      if (trackers[lane].steps() > 0 && !strategy.advance(place))
        strategy.plan(charts_[lane], place, trackers[lane]);

      const SearchGraph::Arc* arc = strategy.best(strategy.current());
      const std::span<const int> exits = charts_[lane].exits_of(place);
      const int next = arc != nullptr ? strategy.graph().node(arc->node).stop : exits[0];
      actions[0][lane] = static_cast<float>(std::ranges::find(exits, next) - exits.begin());
    }
  }

  [[nodiscard]] std::optional<Label> goal(int lane) const override {
    return strategies_[lane].goal();
  }

 private:
  Automata automata_;
  std::vector<Chart> charts_;
  std::vector<Strategy> strategies_;
};

}  // namespace

AgentFactory optimal_agents(bool written_order) {
  return [=](const Assignment& assignment) {
    if (!assignment.world.is_grid()) {
      throw InputError("the optimal planner searches grids, and {} is a {} world",
                       assignment.world.name, assignment.world.kind());
    }
    return std::make_unique<OptimalAgent>(assignment, written_order);
  };
}

}  // namespace genz
