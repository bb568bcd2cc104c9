// The planners that search a grid.
#include <utility>

#include "genz/plan/builtin.hpp"
#include "genz/plan/cell_roadmap.hpp"
#include "genz/plan/product_planner.hpp"

namespace genz {
namespace {

/// Newly seen cells call for a whole new search at most once in a step for each so many cells of
/// the grid. An episode then takes time in proportion to its steps, however large the grid is.
constexpr int cells_searched_a_step = 256;

/// After this many wrong turns on one leg, the planner corrects any more.
constexpr int wrong_turns_allowed = 2;

/// The first action that leads to a cell, or else 0.
float action_to(const CellSensor& sensor, const Percept& percept, int cell) {
  for (int action = 0; action < CellSensor::action_count; ++action) {
    if (sensor.move(percept.cells(), percept.place(), action) == cell)
      return static_cast<float>(action);
  }
  return 0;
}

/// Sets as the waypoint the next cell at which the automaton moves, or one on the way to it.
class CellLookahead final : public Planner {
 public:
  /// An exact search sees the whole grid, and its waypoint is always beside the agent.
  CellLookahead(const WorldSpec& world, const std::shared_ptr<PlanningAutomata>& automata,
                const ProductPlanner::Settings& settings)
      : sensor_(std::get<CellSensor>(world.sensor)),
        range_(settings.exact ? 1 : sensor_.waypoint_range()),
        patience_(world.patience()),
        roadmap_(sensor_, settings.exact),
        product_(roadmap_, automata, settings) {}

  std::vector<int> begin(const Percept& percept, const MonitorState& monitor) override {
    roadmap_.forget();
    roadmap_.observe(percept);
    roadmap_.connect(percept);
    wrong_turns_ = searched_at_ = 0;
    is_scouting_ = false;
    return product_.begin(percept.place(), monitor);
  }

  std::span<const Subgoal> propose(const Percept& percept, const MonitorState& monitor) override {
    if (monitor.steps() > 0 && !follow(percept, monitor)) return {};
    if (!is_scouting_) set_waypoint(monitor);
    return {&subgoal_, 1};
  }

  Subgoal choose(const Percept& /*percept*/, const MonitorState& /*monitor*/,
                 std::span<const SubgoalValue> /*values*/) override {
    return subgoal_;
  }

  Driver steer(const Percept& percept, ColumnView action, bool may_recover) override {
    if (!may_recover) return Driver::policy;
    const int next = sensor_.move(percept.cells(), percept.place(), static_cast<int>(*action[0]));
    if (next == subgoal_.waypoint && !is_far_) return Driver::policy;
    const int correction = is_scouting_ ? subgoal_.waypoint : correction_of(next);
    if (correction == nowhere) return Driver::policy;
    *action[0] = action_to(sensor_, percept, correction);
    return Driver::recovery;
  }

  [[nodiscard]] std::optional<Label> goal() const override { return product_.goal(); }

  [[nodiscard]] std::optional<Status> status() const override {
    if (product_.aim() == ProductPlanner::Aim::survive) return Status::no_way;
    return wrong_turns_ > patience_ / 2 ? Status::stuck : Status::underway;
  }

  void archive(Archive& archive, const MonitorState& monitor) override {
    archive(roadmap_, subgoal_, is_far_, wrong_turns_, searched_at_, is_scouting_, scouting_state_);
    product_.archive(archive, monitor);
  }

 private:
  /// The cell to go to in place of `next`, or `nowhere` if that will do. A wrong turn is let pass
  /// unless it cannot be undone, or breaks a stay, or is one too many.
  [[nodiscard]] int correction_of(int next) const {
    const int node = product_.current();
    const ProductGraph::Arc* best = product_.best(node);
    if (best == nullptr) return nowhere;
    int cost = ProductGraph::never;
    for (const ProductGraph::Arc& arc : product_.graph().out(node)) {
      if (product_.node(arc.node).vertex == next) cost = std::min(cost, product_.cost(arc));
    }
    const int lost = cost - product_.cost(*best);
    const bool is_strict = wrong_turns_ >= wrong_turns_allowed || product_.cost(node) == 0 ||
                           product_.aim() == ProductPlanner::Aim::survive;
    return lost > (is_strict ? 0 : 2) ? product_.node(best->node).vertex : nowhere;
  }

  /// Whether the plan is only to see more, with nothing to do on the way.
  [[nodiscard]] bool is_only_exploring() const {
    if (product_.aim() != ProductPlanner::Aim::explore) return false;
    const int state = product_.node(product_.current()).state;
    for (int node = product_.current(); !product_.is_end(node);) {
      node = product_.best(node)->node;
      if (product_.node(node).state != state) return false;
    }
    return true;
  }

  /// The labels that would move the automaton.
  [[nodiscard]] LabelSet moving_labels() const {
    const Automaton& automaton = product_.automaton();
    const int state = product_.node(product_.current()).state;
    LabelSet labels;
    for (int label = 0; label < automaton.labels(); ++label) {
      const std::span<const Edge> edges = automaton.next(state, label);
      labels[label] = std::ranges::find(edges, state, &Edge::target) == edges.end();
    }
    return labels;
  }

  /// Between searches, exploring needs only the way to the nearest frontier. Says if there is one.
  bool scout(const Percept& percept, const MonitorState& monitor) {
    const std::array state{monitor.state(), monitor.counted()};
    if (is_scouting_ ? state != scouting_state_ : !is_only_exploring()) return false;
    if (!is_scouting_ && !product_.advance(percept.place())) return false;
    scouting_state_ = state;
    subgoal_ = {.avoid = monitor.hazards(),
                .waypoint = roadmap_.step_to_frontier(percept, ~moving_labels())};
    is_far_ = false;
    is_scouting_ = true;
    return subgoal_.waypoint != nowhere;
  }

  /// Moves on through the product graph, and says whether that calls for a new waypoint.
  bool follow(const Percept& percept, const MonitorState& monitor) {
    roadmap_.observe(percept);
    const bool is_due =
        roadmap_.has_new_label() ||
        (roadmap_.is_stale() &&
         (monitor.steps() - searched_at_ + 1) * cells_searched_a_step > sensor_.place_count());
    if (!is_due && roadmap_.is_stale() && scout(percept, monitor)) return true;

    const int state = product_.node(product_.current()).state;
    const ProductGraph::Arc* expected = product_.best(product_.current());
    const int least = expected != nullptr ? product_.cost(*expected) : 0;
    const bool has_left_plan = std::exchange(is_scouting_, false);
    const std::optional<int> cost =
        is_due || has_left_plan ? std::nullopt : product_.advance(percept.place());
    if (!cost) {
      roadmap_.connect(percept);
      product_.plan(percept.place(), monitor);
      searched_at_ = monitor.steps();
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
    is_far_ = steps > 1;
    subgoal_.avoid = is_far_ ? moving_labels() : moving_labels() & monitor.hazards();
  }

  const CellSensor& sensor_;
  int range_;
  int patience_;
  CellRoadmap roadmap_;
  ProductPlanner product_;
  Subgoal subgoal_;
  bool is_far_ = false;   ///< the waypoint is not beside the agent
  long wrong_turns_ = 0;  ///< since the automaton last moved as planned
  long searched_at_ = 0;
  bool is_scouting_ = false;             ///< it has left the product graph, to explore
  std::array<int, 2> scouting_state_{};  ///< of the monitor and its round counter
};

class Stepper final : public SubgoalPolicy {
 public:
  explicit Stepper(const Assignment& assignment)
      : sensor_(std::get<CellSensor>(assignment.world.sensor)), waypoints_(assignment.envs) {}

  void set_subgoal(const Percept& percept, const Subgoal& subgoal, bool /*starts*/) override {
    waypoints_[percept.env] = subgoal.waypoint;
  }

  void act(const Percepts& percepts, std::span<const int> envs, ColumnView actions) override {
    for (const int env : envs)
      actions[0][env] = action_to(sensor_, {percepts, env}, waypoints_[env]);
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
