#include "genz/methods/optimal.hpp"

#include <algorithm>

#include "genz/core/error.hpp"
#include "genz/plan/product_planner.hpp"

namespace genz {
namespace {

class OptimalAgent final : public Agent {
 public:
  OptimalAgent(const Assignment& assignment, bool written_order)
      : automata_(assignment.mission),
        charts_(assignment.envs),
        products_(assignment.envs,
                  ProductPlanner(automata_, {true, written_order, assignment.horizon,
                                             assignment.world.alphabet.background()})) {}

  [[nodiscard]] ObservationForm sensors() const override { return ObservationForm::compact; }

  void begin(VectorEnv& batch, int env, MonitorState& monitor) override {
    charts_[env] = {.all_seeing = true};
    batch.survey(env, charts_[env]);
    products_[env].plan(charts_[env], batch.places[env], monitor);
  }

  void act(VectorEnv& batch, std::span<MonitorState> monitors, std::span<const std::uint8_t> active,
           ColumnView actions) override {
    for (int env = 0; env < std::ssize(active); ++env) {
      if (active[env] == 0) continue;
      ProductPlanner& product = products_[env];
      const int place = batch.places[env];
      if (monitors[env].steps() > 0 && !product.advance(place))
        product.plan(charts_[env], place, monitors[env]);

      const ProductGraph::Arc* arc = product.best(product.current());
      const std::span<const int> exits = charts_[env].exits_of(place);
      const int next = arc != nullptr ? product.graph().node(arc->node).stop : exits[0];
      actions[0][env] = static_cast<float>(std::ranges::find(exits, next) - exits.begin());
    }
  }

  [[nodiscard]] std::optional<Label> goal(int env) const override { return products_[env].goal(); }

 private:
  Automata automata_;
  std::vector<Chart> charts_;
  std::vector<ProductPlanner> products_;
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
