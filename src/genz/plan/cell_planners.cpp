// The planners that search a grid.
#include <utility>

#include "genz/plan/builtin.hpp"
#include "genz/plan/cell_roadmap.hpp"
#include "genz/plan/product_planner.hpp"

namespace genz {
namespace {

/// Sets as the waypoint the next cell at which the automaton moves, or one on the way to it.
class CellLookahead final : public Planner {
 public:
  /// An exact search sees the whole grid, and its waypoint is always beside the agent.
  CellLookahead(const WorldSpec& world, const std::shared_ptr<PlanningAutomata>& automata,
                const ProductPlanner::Settings& settings)
      : range_(settings.exact ? 1 : std::get<CellSensor>(world.sensor).waypoint_range()),
        patience_(world.patience()),
        roadmap_(std::get<CellSensor>(world.sensor), settings.exact),
        product_(roadmap_, automata, settings) {}

  std::vector<int> begin(const Percept& percept, const MonitorState& monitor) override {
    roadmap_.forget();
    roadmap_.observe(percept);
    wrong_turns_ = 0;
    return product_.begin(percept.place(), monitor);
  }

  std::span<const Subgoal> propose(const Percept& percept, const MonitorState& monitor) override {
    if (monitor.steps() > 0 && !follow(percept, monitor)) return {};
    set_waypoint(monitor);
    return {&subgoal_, 1};
  }

  Subgoal choose(const Percept& /*percept*/, const MonitorState& /*monitor*/,
                 std::span<const SubgoalValue> /*values*/) override {
    return subgoal_;
  }

  [[nodiscard]] std::optional<Label> goal() const override { return product_.goal(); }

  [[nodiscard]] std::optional<Status> status() const override {
    if (product_.aim() == ProductPlanner::Aim::survive) return Status::no_way;
    return wrong_turns_ > patience_ / 2 ? Status::stuck : Status::underway;
  }

  void archive(Archive& archive, const MonitorState& monitor) override {
    archive(roadmap_, subgoal_, wrong_turns_);
    product_.archive(archive, monitor);
  }

 private:
  /// Moves on through the product graph, and says whether that calls for a new waypoint.
  bool follow(const Percept& percept, const MonitorState& monitor) {
    const int state = product_.node(product_.current()).state;
    const ProductGraph::Arc* expected = product_.best(product_.current());
    const int least = expected != nullptr ? product_.cost(*expected) : 0;

    const std::optional<int> cost =
        roadmap_.observe(percept) ? std::nullopt : product_.advance(percept.place());
    if (!cost) {
      product_.plan(percept.place(), monitor);
    } else if (*cost > least) {
      ++wrong_turns_;
    } else if (product_.node(product_.current()).state != state) {
      wrong_turns_ = 0;
    } else {
      return percept.place() == subgoal_.waypoint;
    }
    return true;
  }

  void set_waypoint(const MonitorState& monitor) {
    // After a wrong turn, or when every step matters, the policy is led a cell at a time.
    const bool careful = wrong_turns_ > 0 || product_.aim() == ProductPlanner::Aim::survive;
    subgoal_ = {};
    int node = product_.current();
    int steps = 0;
    while (const ProductGraph::Arc* arc = product_.best(node)) {
      const int from = std::exchange(node, arc->node);
      subgoal_.waypoint = product_.node(node).vertex;
      if (++steps == (careful ? 1 : range_) || product_.is_milestone(from, *arc)) break;
    }

    // The way there leaves the automaton where it is, so any label that would move it is avoided.
    // A neighbouring cell needs no such warnings.
    const Automaton& automaton = product_.automaton();
    const int state = product_.node(product_.current()).state;
    for (int label = 0; label < automaton.labels(); ++label) {
      const std::span<const Edge> edges = automaton.next(state, label);
      subgoal_.avoid[label] = std::ranges::find(edges, state, &Edge::target) == edges.end();
    }
    if (steps == 1) subgoal_.avoid &= monitor.hazards();
  }

  int range_;
  int patience_;
  CellRoadmap roadmap_;
  ProductPlanner product_;
  Subgoal subgoal_;
  long wrong_turns_ = 0;  ///< since the automaton last moved as planned
};

class Stepper final : public SubgoalPolicy {
 public:
  explicit Stepper(const Assignment& assignment)
      : sensor_(std::get<CellSensor>(assignment.world.sensor)), waypoints_(assignment.envs) {}

  void set_subgoal(const Percept& percept, const Subgoal& subgoal, bool /*starts*/) override {
    waypoints_[percept.env] = subgoal.waypoint;
  }

  void act(const Percepts& percepts, std::span<const int> envs, ColumnView actions) override {
    for (const int env : envs) {
      actions[0][env] = 0;
      for (int action = CellSensor::action_count - 1; action >= 0; --action) {
        if (sensor_.move(percepts.cells[env], percepts.places[env], action) == waypoints_[env])
          actions[0][env] = static_cast<float>(action);
      }
    }
  }

  void archive(Archive& archive) override { archive(waypoints_); }

 private:
  const CellSensor& sensor_;
  std::vector<int> waypoints_;
};

Planners cell_planners(const Assignment& assignment, const Planning& planning, bool exact) {
  return planners_for<CellLookahead>(
      assignment, assignment.world, std::make_shared<PlanningAutomata>(assignment.mission, 1),
      ProductPlanner::Settings{exact, planning.written_order, assignment.horizon,
                               assignment.world.alphabet.background()});
}

}  // namespace

Planners make_cell_lookahead(const Assignment& assignment, const Planning& planning) {
  return cell_planners(assignment, planning, false);
}

Planners make_optimal(const Assignment& assignment, const Planning& planning) {
  if (!std::holds_alternative<CellSensor>(assignment.world.sensor)) {
    throw InputError("the optimal planner searches grids, and {} is a {} world",
                     assignment.world.name, assignment.world.kind());
  }
  return cell_planners(assignment, planning, true);
}

std::unique_ptr<SubgoalPolicy> make_stepper(const Assignment& assignment) {
  return std::make_unique<Stepper>(assignment);
}

}  // namespace genz
