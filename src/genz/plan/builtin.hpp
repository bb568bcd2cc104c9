#pragma once

#include "genz/plan/planners.hpp"

namespace genz {

/// The paper's: whenever the automaton moves, the subgoal with the greatest V_r − λ·V_h.
Planners make_greedy(const Assignment& assignment, const Planning& planning);

/// The V_h at which the greedy planner gives up staying where it is.
inline constexpr float untenable_risk = 0.5F;

// These choose places and their order by the cost of the whole remaining task.
Planners make_cell_lookahead(const Assignment& assignment, const Planning& planning);
Planners make_region_lookahead(const Assignment& assignment, const Planning& planning);
Planners make_floor_lookahead(const Assignment& assignment, const Planning& planning);
Planners make_label_lookahead(const Assignment& assignment, const Planning& planning);

/// The optimal baseline for grids: exact search of the full map.
Planners make_optimal(const Assignment& assignment, const Planning& planning);

/// Its policy, which steps onto a waypoint beside the agent.
std::unique_ptr<SubgoalPolicy> make_stepper(const Assignment& assignment);

/// The policy that a building needs no training for.
std::unique_ptr<SubgoalPolicy> make_path_follower(const Assignment& assignment);

/// A planner of this type for each environment, all made from the same arguments.
template <class Kind>
Planners planners_for(const Assignment& assignment, const auto&... arguments) {
  Planners planners;
  for (int env = 0; env < assignment.envs; ++env)
    planners.push_back(std::make_unique<Kind>(arguments...));
  return planners;
}

}  // namespace genz
