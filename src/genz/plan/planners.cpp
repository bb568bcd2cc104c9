#include "genz/plan/planners.hpp"

#include "genz/core/text.hpp"
#include "genz/plan/builtin.hpp"

namespace genz {
namespace {

Planners make_lookahead(const Assignment& assignment, const Planning& planning) {
  if (planning.model) return make_label_lookahead(assignment, planning);
  if (std::holds_alternative<ScanSensor>(assignment.world.sensor))
    return make_floor_lookahead(assignment, planning);
  return std::holds_alternative<CellSensor>(assignment.world.sensor)
             ? make_cell_lookahead(assignment, planning)
             : make_region_lookahead(assignment, planning);
}

constexpr std::array kinds{
    PlannerKind{"greedy", make_greedy, false, false},
    PlannerKind{"lookahead", make_lookahead, true, true},
    PlannerKind{"optimal", make_optimal, true, false, make_stepper},
};

}  // namespace

std::vector<std::string> planner_names() {
  std::vector<std::string> names;
  for (const PlannerKind& kind : kinds) names.emplace_back(kind.name);
  return names;
}

const PlannerKind& find_planner(std::string_view name) {
  const auto found = std::ranges::find(kinds, name, &PlannerKind::name);
  if (found == kinds.end())
    throw InputError("unknown planner '{}'; {}", name, suggestion(name, planner_names()));
  return *found;
}

std::string default_planner(bool can_look_ahead) {
  return can_look_ahead ? "lookahead" : "greedy";
}

AgentFactory planning_agents(const Planning& planning, const PolicyFactory& policy,
                             bool shows_waypoints) {
  return [=, &kind = find_planner(planning.planner)](const Assignment& assignment) {
    const bool takes_model = kind.make == make_lookahead;
    if (kind.sets_waypoints && !shows_waypoints && !(takes_model && planning.model)) {
      throw InputError(
          "the {} planner needs a map of places and sensors that show them{}, which this policy in "
          "{} lacks; use greedy",
          kind.name, takes_model ? ", or a model of these labels from its training" : "",
          assignment.world.name);
    }
    Planners planners = kind.make(assignment, planning);
    const bool shield = kind.is_shielded && planning.shield;
    return make_subgoal_agent(assignment, std::move(planners),
                              policy ? policy(assignment) : kind.own_policy(assignment),
                              {kind.sets_waypoints, shield, shield && planning.recovery});
  };
}

}  // namespace genz
