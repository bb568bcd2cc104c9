#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "genz/agent/subgoal.hpp"
#include "genz/core/archive.hpp"

namespace genz {

struct Assignment;

/// The critics' estimates for a subgoal, from the agent's current state.
struct SubgoalValue {
  [[nodiscard]] float worth() const { return value - multiplier * risk; }

  float value;                 ///< V_r
  float risk = 0;              ///< V_h
  float multiplier = 0;        ///< λ
  std::optional<float> steps;  ///< how long it would take, if the value tells
};

/// Carries out one subgoal in each of several environments. It may be ours, or a user's own.
class SubgoalPolicy {
 public:
  struct Query {
    int env;
    const Subgoal* subgoal;
  };

  virtual ~SubgoalPolicy() = default;

  /// `starts_episode` is set for an episode's first subgoal.
  virtual void set_subgoal(const Percept& percept, const Subgoal& subgoal, bool starts_episode) = 0;

  /// Shows the way to the subgoal's waypoint, until the next call or the next subgoal.
  virtual void set_detour(int /*env*/, const std::optional<Detour>& /*detour*/) {}

  /// Sets the action of each of `envs`. `actions` has a row for every environment.
  virtual void act(const Percepts& percepts, std::span<const int> envs, ColumnView actions) = 0;

  /// Whether it has made no headway with its subgoal for a while, as of its last action.
  [[nodiscard]] virtual bool has_stalled(int /*env*/) const { return false; }

  [[nodiscard]] virtual bool can_evaluate(const Subgoal& /*subgoal*/) const { return false; }

  /// Appends a value for each query. Asking changes nothing that act() depends on.
  virtual void evaluate(const Percepts& /*percepts*/, std::span<const Query> /*queries*/,
                        std::vector<SubgoalValue>& /*values*/) {}

  virtual void archive(Archive& archive) = 0;

  int repeat = 1;  ///< the most steps for which one action is kept

  // These take time to find, so they are left out unless it reads them.
  bool reads_accelerations = false;
  bool reads_destination = false;

  /// It was trained on a Tracker's estimates, and is shown those where there are any.
  bool reads_estimates = false;

  /// A planner may take the controls from it. A user's own policy is judged on its own driving.
  bool yields_controls = true;
};

using PolicyFactory = std::function<std::unique_ptr<SubgoalPolicy>(const Assignment&)>;

}  // namespace genz
