#pragma once

#include <string>

#include "genz/agent/planner.hpp"
#include "genz/plan/goal_rules.hpp"
#include "genz/plan/label_model.hpp"

namespace genz {

/// How subgoals are chosen.
struct Planning {
  std::string planner;         ///< its name
  bool written_order = false;  ///< take `GF` goals as written, not in the best order
  bool switching = true;       ///< greedy sets a subgoal aside once it has taken too long
  bool shield = true;          ///< with a planner that has one
  bool recovery = true;        ///< where there is a shield, the planner helps a policy that fails

  // The policy sets these.
  GoalRules goals;
  std::shared_ptr<const LabelModel> model;  ///< takes the place of a map; null if it has none
};

/// A planner's entry in the registry.
struct PlannerKind {
  const char* name;
  Planners (*make)(const Assignment&, const Planning&);
  bool sets_waypoints;
  bool is_shielded;

  /// For a planner that needs no trained policy: the one that it brings.
  std::unique_ptr<SubgoalPolicy> (*own_policy)(const Assignment&) = nullptr;
};

std::vector<std::string> planner_names();

/// Throws InputError if there is none of this name.
const PlannerKind& find_planner(std::string_view name);

/// The best planner for a policy that has waypoints or a model to plan with, or has neither.
std::string default_planner(bool can_look_ahead);

/// Agents in which that planner leads this policy, or else the planner's own.
AgentFactory planning_agents(const Planning& planning, const PolicyFactory& policy = {},
                             bool shows_waypoints = true);

}  // namespace genz
