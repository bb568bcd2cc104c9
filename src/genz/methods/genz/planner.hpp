#pragma once

#include "genz/methods/agent.hpp"
#include "genz/methods/genz/pilot.hpp"
#include "genz/plan/strategy.hpp"

namespace genz {

/// One lane, as a planner meets it.
struct Situation {
  Batch& batch;
  int lane;
  Tracker& tracker;
  Pilot& pilot;

  [[nodiscard]] int place() const { return batch.places[lane]; }
};

/// Decides, in one lane, which subgoal the policy runs.
class Planner {
 public:
  virtual ~Planner() = default;

  /// Starts an episode, and sets the focus.
  virtual void begin(const Situation& now) = 0;

  /// Follows one world step, and says whether it has set the focus anew.
  virtual bool update(const Situation& now) = 0;

  [[nodiscard]] virtual std::optional<Label> goal() const = 0;

  Focus focus;
};

/// The paper's: whenever the automaton moves, the subgoal with the greatest V_r − λ·V_h.
std::unique_ptr<Planner> make_greedy_planner(const World& world, int patience);

/// The steps after which it sets a subgoal aside: the authors' 300 in a horizon of 1,000.
int greedy_patience(const World& world);

/// The V_h from which it gives up staying where it is.
inline constexpr float untenable_risk = 0.5F;

// These choose places and their order by the cost of the whole remaining task.
std::unique_ptr<Planner> make_grid_lookahead(Strategy strategy);
std::unique_ptr<Planner> make_zone_lookahead(Strategy strategy);

}  // namespace genz
