#pragma once

#include "genz/methods/agent.hpp"
#include "genz/methods/genz/runner.hpp"
#include "genz/plan/product_planner.hpp"

namespace genz {

/// One environment, as a planner meets it.
struct Situation {
  VectorEnv& batch;
  int env;
  MonitorState& monitor;
  GenzRunner& runner;

  [[nodiscard]] int place() const { return batch.places[env]; }
};

/// Decides, in one environment, which subgoal the policy runs.
class Planner {
 public:
  virtual ~Planner() = default;

  /// Starts an episode, and sets the focus.
  virtual void begin(const Situation& now) = 0;

  /// Follows one world step, and says whether it has set the focus anew.
  virtual bool update(const Situation& now) = 0;

  [[nodiscard]] virtual std::optional<Label> goal() const = 0;

  Subgoal subgoal;
};

/// The paper's: whenever the automaton moves, the subgoal with the greatest V_r − λ·V_h.
std::unique_ptr<Planner> make_greedy_planner(const World& world, int patience);

/// The steps after which it sets a subgoal aside: the authors' 300 in a horizon of 1,000.
int greedy_patience(const World& world);

/// The V_h from which it gives up staying where it is.
inline constexpr float untenable_risk = 0.5F;

// These choose places and their order by the cost of the whole remaining task.
std::unique_ptr<Planner> make_grid_lookahead(ProductPlanner product);
std::unique_ptr<Planner> make_zone_lookahead(ProductPlanner product);

}  // namespace genz
