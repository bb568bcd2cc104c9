#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "genz/plan/builtin.hpp"
#include "genz/plan/navigator.hpp"
#include "genz/plan/product_planner.hpp"
#include "genz/plan/region_roadmap.hpp"

namespace genz {
namespace {

using Arc = ProductGraph::Arc;
using Aim = ProductPlanner::Aim;

/// The critics judge at most this many places, and none that looks this much worse than the best.
constexpr std::size_t most_options = 4;
constexpr int option_margin = 70;

/// What reversing direction at a place costs, in steps.
constexpr float turn_steps = 30;

/// A waypoint is dropped after twice its estimate plus this many steps, and then costs this more.
constexpr int grace_steps = 150;

/// The most times that a plan is made again because its legs have turned out longer, and the most
/// arcs of each plan that are looked at.
constexpr int most_revisions = 24;
constexpr int most_arcs_measured = 64;

/// Sets one chosen place as the waypoint, shows the one after it, and leads the policy there.
///
/// The product planner prices the whole task by the lengths of routes. The critics price the way to
/// the first waypoint, where momentum, heading and hazards matter most.
class RegionLookahead final : public Planner {
 public:
  RegionLookahead(const RegionSensor& sensor, const LabelSet& scenery,
                  const std::shared_ptr<PlanningAutomata>& automata,
                  const ProductPlanner::Settings& settings)
      : ground_(sensor.ground),
        is_restless_(sensor.is_restless()),
        roadmap_(sensor, scenery),
        product_(roadmap_, automata, settings),
        navigator_(sensor) {
    options_.reserve(2 * sensor.place_count() + 1);
    candidates_.reserve(most_options);
  }

  std::vector<int> begin(const Percept& percept, const MonitorState& monitor) override {
    roadmap_.forget(true);
    stuck_ = false;
    place_ = roadmap_.place_of(percept);
    std::vector<int> order;
    revise(percept, [&] { order = product_.begin(place_, monitor); });
    return order;
  }

  std::span<const Subgoal> propose(const Percept& percept, const MonitorState& monitor) override {
    if (monitor.steps() == 0) return reconsider(percept, monitor);
    const bool has_moved_on = place_ != roadmap_.place_of(percept);
    place_ = roadmap_.place_of(percept);
    if (percept.all.layout_changed) {
      roadmap_.forget(true);
      plan(percept, monitor);
      return reconsider(percept, monitor);
    }
    if (has_moved_on) return arrive(percept, monitor);

    const bool waiting = phase_ == Phase::waiting;
    const bool still_waiting = waiting && is_changing(monitor);
    if (monitor.steps() < deadline_ && still_waiting == waiting) {
      if (!navigator_.is_lost()) return {};
      navigator_.reroute(percept);
      is_rerouted_ = true;
      return {&subgoal_, 1};
    }
    if (phase_ == Phase::travelling) {
      roadmap_.penalise(subgoal_.waypoint, grace_steps);
      stuck_ = true;
    }
    // Better estimates of restless discs may show a way where there seemed to be none.
    const bool may_find_way = is_restless_ && product_.aim() == Aim::survive;
    if (phase_ == Phase::travelling || waiting || may_find_way || !follow(monitor))
      plan(percept, monitor);
    return reconsider(percept, monitor, !waiting || !is_changing(monitor));
  }

  Subgoal choose(const Percept& percept, const MonitorState& monitor,
                 std::span<const SubgoalValue> values) override {
    if (std::exchange(is_rerouted_, false)) return subgoal_;
    if (options_.empty()) {
      lead(percept, monitor);
      return subgoal_;
    }
    const std::size_t index = values.empty() ? 0 : best_option(values);
    const Option& option = options_[index];
    phase_ = Phase::travelling;
    subgoal_ = candidates_[index];
    const int after = waypoint_after(option.arrival->node);
    stays_ = after == subgoal_.waypoint;
    if (!stuck_) subgoal_.next_waypoint = after;
    const int route_steps = lead(percept, monitor);
    deadline_ = monitor.steps() + grace_steps +
                2L * std::max(route_steps, option.cost - cost_after(option));
    return subgoal_;
  }

  std::optional<Detour> detour(const Percept& percept) override {
    return navigator_.detour(percept);
  }

  Driver steer(const Percept& percept, ColumnView action, bool may_recover) override {
    return navigator_.steer(percept, action, stays_ && phase_ == Phase::travelling, may_recover);
  }

  [[nodiscard]] std::span<const Point> route() const override { return navigator_.route().points; }

  [[nodiscard]] std::optional<Label> goal() const override {
    if (phase_ == Phase::travelling) return roadmap_.label(subgoal_.waypoint);
    return phase_ == Phase::leaving ? std::optional(ground_) : std::nullopt;
  }

  [[nodiscard]] std::optional<Status> status() const override {
    if (product_.aim() == Aim::survive) return Status::no_way;
    if (phase_ != Phase::travelling) return std::nullopt;
    return stuck_ ? Status::stuck : Status::underway;
  }

  void archive(Archive& archive, const MonitorState& monitor) override {
    archive(roadmap_, navigator_, phase_, subgoal_, place_, deadline_, stuck_, stays_);
    product_.archive(archive, monitor);
  }

 private:
  /// Each lasts until the agent's place changes, or until `deadline_`.
  enum class Phase : std::uint8_t {
    travelling,  ///< to a waypoint
    leaving,     ///< getting out of a place is a job in itself
    waiting,     ///< for the current label to stop moving the monitor, as in `F(a & X a)`
    resting,     ///< going anywhere would gain nothing
  };

  /// A way to the next arc that matters.
  struct Option {
    int departure;  ///< the node that this arc leaves
    const Arc* arrival;
    int cost;   ///< of the whole remaining task
    int order;  ///< in which it was found, which breaks ties
  };

  [[nodiscard]] int vertex_of(int node) const { return product_.node(node).vertex; }
  [[nodiscard]] int state_of(int node) const { return product_.node(node).state; }
  [[nodiscard]] bool is_place(int node) const { return roadmap_.is_place(vertex_of(node)); }

  [[nodiscard]] int cost_after(const Option& option) const {
    return product_.cost(*option.arrival) - option.arrival->steps;
  }

  void plan(const Percept& percept, const MonitorState& monitor) {
    roadmap_.forget(false);
    revise(percept, [&] { product_.plan(place_, monitor); });
  }

  /// Searches until the legs of the best path have all been measured. Most edges never are.
  void revise(const Percept& percept, const auto& search) {
    roadmap_.observe(percept);
    int revisions = 0;
    do {
      roadmap_.connect();
      search();
    } while (revisions++ < most_revisions && has_longer_leg(percept));
  }

  bool has_longer_leg(const Percept& percept) {
    bool is_longer = false;
    bool is_first_leg = true;
    int node = product_.current();
    for (int arcs = 0; arcs < most_arcs_measured && !product_.is_end(node); ++arcs) {
      const int from = std::exchange(node, product_.best(node)->node);
      if (!is_place(from) && is_place(node)) {
        is_longer |= roadmap_.measure(percept, vertex_of(from), vertex_of(node),
                                      product_.automaton().fatal(state_of(from)),
                                      std::exchange(is_first_leg, false));
      }
    }
    return is_longer;
  }

  /// Finds the subgoal's route, through setbacks if there is no other, and gives its steps.
  int lead(const Percept& percept, const MonitorState& monitor) {
    if (!navigator_.set_subgoal(percept, subgoal_) && (subgoal_.avoid & ~monitor.hazards()).any()) {
      subgoal_.avoid &= monitor.hazards();
      navigator_.set_subgoal(percept, subgoal_);
    }
    return roadmap_.steps_for(navigator_.route().length_from(0));
  }

  /// Advances the plan, and says whether it still matches the monitor, as a short stay may not.
  bool follow(const MonitorState& monitor) {
    return product_.advance(place_) && product_.agrees_with(monitor);
  }

  [[nodiscard]] bool is_changing(const MonitorState& monitor) const {
    const int next = monitor.mission().monitor().next(monitor.state(), monitor.label());
    return product_.aim() <= Aim::hold && next != monitor.state() &&
           !product_.automaton().next(monitor.state(), monitor.label()).empty();
  }

  std::span<const Subgoal> arrive(const Percept& percept, const MonitorState& monitor) {
    const bool on_plan = follow(monitor);
    if (!on_plan) plan(percept, monitor);
    stuck_ = stuck_ && place_ != subgoal_.waypoint;
    // Stepping off a place on the way to a waypoint needs no new choice.
    if (!on_plan || place_ != nowhere || phase_ != Phase::travelling || subgoal_.avoid[ground_])
      return reconsider(percept, monitor);
    subgoal_.avoid = hazards(product_.current(), monitor.label());
    options_.clear();
    return {&subgoal_, 1};
  }

  /// Enters the phase that the current node calls for. Travelling is left to choose().
  std::span<const Subgoal> reconsider(const Percept& percept, const MonitorState& monitor,
                                      bool may_wait = true) {
    const int node = product_.current();
    const Label label = monitor.label();
    const std::span<const Subgoal> no_choice(&subgoal_, 1);
    deadline_ = monitor.steps() + dwell_steps;
    phase_ = may_wait && is_changing(monitor) ? Phase::waiting : Phase::resting;
    subgoal_ = {.avoid = hazards(node, label)};
    options_.clear();
    if (phase_ == Phase::waiting) {
      if (place_ != nowhere)
        subgoal_.avoid = first_labels(product_.automaton().labels()) & ~only(label);
      return no_choice;
    }
    if (product_.is_end(node) || vertex_of(product_.best(node)->node) == vertex_of(node))
      return no_choice;

    list_options(node);
    if (!options_.empty() && is_exit(options_[0])) {
      options_.clear();
      if (place_ == nowhere) return no_choice;
      phase_ = Phase::leaving;
      subgoal_ = {only(ground_), subgoal_.avoid.reset(ground_)};
    }
    std::erase_if(options_, [&](const Option& option) { return is_exit(option); });
    if (options_.empty()) return no_choice;

    // A cycle of goals was chosen for all its rounds, which one estimate should not undo.
    if (product_.aim() == Aim::cycle || stuck_) options_.resize(1);
    // The others have not been measured, and a critic cannot tell how long a wall is.
    const auto is_walled_off = [&](const Option& option) {
      const std::optional<int> extra =
          roadmap_.extra_steps(percept, vertex_of(option.arrival->node), monitor.hazards());
      return !extra || *extra > option_margin / 2;
    };
    options_.erase(std::remove_if(options_.begin() + 1, options_.end(), is_walled_off),
                   options_.end());
    roadmap_.observe(percept);
    candidates_.clear();
    for (const Option& option : options_) {
      candidates_.push_back({.avoid = hazards(option.departure, label) | subgoal_.avoid,
                             .waypoint = vertex_of(option.arrival->node)});
    }
    return candidates_;
  }

  [[nodiscard]] bool is_exit(const Option& option) const {
    return !is_place(option.arrival->node) || vertex_of(option.arrival->node) == place_;
  }

  /// Whether an arc does something for the task. Merely stepping onto open ground may move the
  /// automaton, but that counts only if it brings the end nearer.
  [[nodiscard]] bool matters(int from, const Arc& arc) const {
    if (product_.is_end(arc.node) ||
        vertex_of(product_.best(arc.node)->node) == vertex_of(arc.node))
      return true;
    if (is_place(arc.node)) return product_.is_milestone(from, arc);
    return (arc.marked && product_.aim() == Aim::cycle) ||
           product_.distance(state_of(arc.node)) < product_.distance(state_of(from));
  }

  /// Follows the best arcs from `arc` to one that matters, and gives that and the node it leaves.
  [[nodiscard]] std::pair<int, const Arc*> next_that_matters(int from, const Arc* arc) const {
    while (!matters(from, *arc)) {
      from = arc->node;
      arc = product_.best(from);
    }
    return {from, arc};
  }

  void list_options(int node) {
    for (const Arc& arc : product_.graph().out(node)) {
      if (vertex_of(arc.node) == vertex_of(node)) continue;
      if (is_place(arc.node) || matters(node, arc)) {
        consider(node, arc, 0);
        continue;
      }
      for (const Arc& onward : product_.graph().out(arc.node)) {
        if (is_place(onward.node)) consider(arc.node, onward, arc.steps);
      }
    }
    std::ranges::sort(options_, {},
                      [](const Option& option) { return std::pair(option.cost, option.order); });
    const int most = options_.empty() ? 0 : options_[0].cost + option_margin;
    std::erase_if(options_, [&](const Option& option) { return option.cost > most; });
    options_.resize(std::min(options_.size(), most_options));
  }

  /// Keeps the cheapest option for each vertex.
  void consider(int from, const Arc& first, int steps_before) {
    const int cost = steps_before + product_.cost(first);
    if (cost >= ProductGraph::never) return;
    const auto [departure, arrival] = next_that_matters(from, &first);
    const auto twin =
        std::ranges::find(options_, vertex_of(arrival->node),
                          [&](const Option& other) { return vertex_of(other.arrival->node); });
    if (twin == options_.end()) {
      options_.push_back({departure, arrival, cost, static_cast<int>(options_.size())});
    } else if (cost < twin->cost) {
      *twin = {departure, arrival, cost, twin->order};
    }
  }

  [[nodiscard]] std::size_t best_option(std::span<const SubgoalValue> values) const {
    // If the values only rank the options, the k-th best gets the roadmap's k-th shortest estimate.
    std::array<int, most_options> estimates{};
    std::ranges::transform(options_, estimates.begin(),
                           [&](const Option& option) { return option.cost - cost_after(option); });
    std::ranges::sort(std::span(estimates).first(std::min(values.size(), most_options)));
    const auto steps = [&](std::size_t index) {
      const auto rank = std::ranges::count_if(
          values, [&](const SubgoalValue& other) { return other.worth() > values[index].worth(); });
      return values[index].steps.value_or(estimates[rank]) +
             static_cast<float>(cost_after(options_[index])) +
             turning(options_[index].arrival->node);
    };
    return std::ranges::min(std::views::iota(std::size_t{0}, options_.size()), {}, steps);
  }

  /// The cost of the bend at a node's place, between the agent and the place after it.
  [[nodiscard]] float turning(int node) const {
    const int after = waypoint_after(node);
    if (after == nowhere || after == vertex_of(node)) return 0;
    const Circle& corner = roadmap_.circle(vertex_of(node));
    const float x = roadmap_.circle(after).x - corner.x;
    const float y = roadmap_.circle(after).y - corner.y;
    const float cosine =
        (corner.x * x + corner.y * y) / (std::hypot(corner.x, corner.y) * std::hypot(x, y) + 1e-6F);
    return turn_steps * (1 - cosine) / 2;
  }

  /// The place after a node's. It is the node's own when the agent will have to stay there.
  [[nodiscard]] int waypoint_after(int node) const {
    if (product_.is_end(node)) {
      const bool confined =
          product_.aim() != Aim::finish && hazards(node, roadmap_.label(vertex_of(node)))[ground_];
      return confined ? vertex_of(node) : nowhere;
    }
    const int next = next_that_matters(node, product_.best(node)).second->node;
    return is_place(next) ? vertex_of(next) : nowhere;
  }

  [[nodiscard]] LabelSet hazards(int node, Label underfoot) const {
    return product_.setbacks(node, ground_, stuck_).reset(underfoot);
  }

  Label ground_;
  bool is_restless_;
  RegionRoadmap roadmap_;
  ProductPlanner product_;
  Navigator navigator_;

  Phase phase_ = Phase::resting;
  Subgoal subgoal_;
  int place_ = nowhere;
  long deadline_ = 0;
  bool stuck_ = false;  ///< the last waypoint was given up, so only what is fatal is avoided
  bool stays_ = false;  ///< the robot is to stop in the waypoint

  // Between propose() and choose(): the ways on, if there is a choice, and the subgoal of each.
  std::vector<Option> options_;
  std::vector<Subgoal> candidates_;
  bool is_rerouted_ = false;  ///< only the route is new
};

}  // namespace

Planners make_region_lookahead(const Assignment& assignment, const Planning& planning) {
  const auto& sensor = std::get<RegionSensor>(assignment.world.sensor);
  return planners_for<RegionLookahead>(
      assignment, sensor, RegionRoadmap::scenery_of(assignment.mission.accepts(), sensor.ground),
      std::make_shared<PlanningAutomata>(assignment.mission, dwell_steps),
      ProductPlanner::Settings{.written_order = planning.written_order,
                               .background = sensor.ground});
}

}  // namespace genz
