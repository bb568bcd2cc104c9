// `lookahead` in a building.
#include <map>

#include "genz/plan/builtin.hpp"
#include "genz/plan/floor_navigator.hpp"
#include "genz/plan/product_planner.hpp"
#include "genz/plan/region_roadmap.hpp"

namespace genz {
namespace {

// In seconds: between tries while every way is blocked, and without headway before it is `stuck`.
constexpr float retry_period = 2;
constexpr float patience = 30;

/// A vertex for the robot, and one for each place as it is entered from a neighbour. Ground is thus
/// split by where it was entered, which gives each edge a length.
class FloorRoadmap final : public Roadmap {
 public:
  FloorRoadmap(FloorPlaces& floor, const ScanSensor& sensor)
      : Roadmap(0, dwell_steps), floor_(floor), sensor_(sensor) {}

  /// The robot's vertex is 0. It leaves out the edges into places that are `blocked`.
  void build(Point at, Label label, int place, const std::vector<int>& blocked) {
    clear();
    const int first = sensor_.costmap->nearest_open(at, 1, [](int /*index*/) { return true; });
    stops_ = {{place, first}};
    std::map<std::pair<int, int>, int> numbers;
    for (std::size_t vertex = 0; vertex < stops_.size(); ++vertex) {
      const auto [own, point] = stops_[vertex];
      edges_.push_back({static_cast<int>(vertex), 1});
      for (const int next : own == nowhere ? std::vector<int>() : floor_.places[own].neighbours) {
        if (std::ranges::count(blocked, next) > 0) continue;
        const FloorPlaces::Place& entered = floor_.places[next];
        const std::pair stop(next, entered.is_ground ? point : entered.anchor);
        const auto [entry, added] = numbers.try_emplace(stop, stops_.size());
        if (added) stops_.push_back(stop);
        // A call on the way costs a metre, so that none is made for nothing.
        const float metres = 1 + (entered.is_ground ? 0 : floor_.metres(point, next));
        edges_.push_back({entry->second, 1 + static_cast<int>(metres / (sensor_.drive.top_speed *
                                                                        sensor_.drive.period))});
      }
      add_vertex(vertex == 0 ? label : floor_.places[own].label);
    }
    places_ = size();
  }

  [[nodiscard]] int place_of(int vertex) const { return stops_[vertex].first; }

 private:
  FloorPlaces& floor_;
  const ScanSensor& sensor_;
  std::vector<std::pair<int, int>>
      stops_;  ///< each vertex's place, and the point that stands for it
};

/// The product planner picks the next place that matters, whenever the robot has entered another.
/// The navigator leads it there, and says so if things that the map does not show are in the way.
class FloorLookahead final : public Planner {
 public:
  FloorLookahead(const ScanSensor& sensor, const std::shared_ptr<FloorPlaces>& floor,
                 const std::shared_ptr<PlanningAutomata>& automata,
                 const ProductPlanner::Settings& settings)
      : sensor_(sensor),
        ground_(*settings.background),
        floor_(floor),
        roadmap_(*floor, sensor),
        product_(roadmap_, automata, settings),
        navigator_(sensor) {}

  std::vector<int> begin(const Percept& percept, const MonitorState& monitor) override {
    episode_ = {.last_headway = monitor.steps()};
    roadmap_.build(percept.position(), percept.label(),
                   floor_->place_at(percept.position(), percept.label()), {});
    return product_.begin(0, monitor);
  }

  std::span<const Subgoal> propose(const Percept& percept, const MonitorState& monitor) override {
    Episode& own = episode_;
    const std::array position{monitor.state(), monitor.counted()};
    const bool has_moved_on =
        std::exchange(own.position, position) != position || !own.labels[percept.label()];
    if (!has_moved_on && monitor.steps() < own.review && navigator_.follow(percept)) {
      watch_headway(monitor.steps());
      return {};
    }
    own.labels = floor_->like(percept.label());
    own.review = std::numeric_limits<long>::max();
    own.status = Status::underway;
    const int goal = own.subgoal.waypoint;
    if (!lead(percept, monitor, false)) {
      own.status = Status::no_way;
      if (!lead(percept, monitor, true)) stand(percept, monitor);
    }
    if (own.subgoal.waypoint != goal) own.least_length = std::numeric_limits<std::size_t>::max();
    return {&own.subgoal, 1};
  }

  Subgoal choose(const Percept& /*percept*/, const MonitorState& /*monitor*/,
                 std::span<const SubgoalValue> /*values*/) override {
    return episode_.subgoal;
  }

  std::optional<Detour> detour(const Percept& percept) override {
    return navigator_.detour(percept);
  }
  [[nodiscard]] std::span<const Point> route() const override { return navigator_.route(); }
  [[nodiscard]] std::optional<Label> goal() const override { return episode_.subgoal.destination; }
  [[nodiscard]] std::optional<Status> status() const override { return episode_.status; }

  void archive(Archive& archive, const MonitorState& /*monitor*/) override {
    archive(episode_);
    const Subgoal& subgoal = episode_.subgoal;
    navigator_.archive(
        archive, subgoal.has_goal() ? floor_->way_to(subgoal.waypoint, subgoal.avoid) : nullptr);
  }

 private:
  struct Episode {
    Subgoal subgoal;
    std::array<int, 2> position{-1, -1};  ///< the monitor's state, and its count of visits
    LabelSet labels;                      ///< of the place that it planned from
    long review = 0;                      ///< the step at which to plan again in any case
    Status status = Status::underway;
    std::size_t least_length = std::numeric_limits<std::size_t>::max();
    long last_headway = 0;
  };

  [[nodiscard]] long steps_in(float seconds) const {
    return std::lround(seconds / sensor_.drive.period);
  }
  [[nodiscard]] int place_of(int node) const {
    return roadmap_.place_of(product_.node(node).vertex);
  }

  void watch_headway(long step) {
    Episode& own = episode_;
    const std::size_t length = navigator_.route().size();
    if (length < own.least_length || length <= 1) own.last_headway = step;
    own.least_length = std::min(own.least_length, length);
    if (own.status != Status::no_way)
      own.status = step - own.last_headway > steps_in(patience) ? Status::stuck : Status::underway;
  }

  /// Sets the best subgoal that has a route, and says whether there was one.
  bool lead(const Percept& percept, const MonitorState& monitor, bool doubts) {
    const int here = floor_->place_at(percept.position(), percept.label());
    for (std::vector<int> blocked; here != nowhere;) {
      roadmap_.build(percept.position(), percept.label(), here, blocked);
      product_.plan(0, monitor);
      if (product_.aim() == ProductPlanner::Aim::survive) return false;
      const auto [goal, crossed] = next_leg();
      Subgoal& subgoal =
          episode_.subgoal = {.waypoint = goal, .destination = floor_->places[goal].label};
      const LabelSet setbacks = product_.setbacks(product_.current(), ground_, false);
      for (const LabelSet& hazards : {setbacks, monitor.hazards()}) {
        subgoal.avoid = hazards & ~crossed & ~episode_.labels;
        // Where it has only to stay, it goes on to be well inside.
        if (navigator_.set_way(percept, floor_->way_to(goal, subgoal.avoid), doubts)) return true;
      }
      if (goal == here) {
        stand(percept, monitor);
        return true;
      }
      blocked.push_back(goal);
    }
    return false;
  }

  void stand(const Percept& percept, const MonitorState& monitor) {
    episode_.subgoal = {.avoid = monitor.hazards()};
    episode_.review = monitor.steps() + steps_in(retry_period);
    navigator_.set_way(percept, nullptr);
  }

  /// The first place on the best path at which something happens, and the labels on the way. Ground
  /// counts only at the end, or where the robot has to come back to the place that it is in.
  [[nodiscard]] std::pair<int, LabelSet> next_leg() const {
    const int here = place_of(product_.current());
    int node = product_.current();
    LabelSet crossed;
    for (int arcs = 0; arcs < product_.graph().size() && !product_.is_end(node); ++arcs) {
      const ProductGraph::Arc& arc = *product_.best(node);
      const int place = place_of(arc.node);
      if (place == place_of(node) && floor_->places[place].is_ground && !arc.marked) {
        node = arc.node;  // the automaton guesses, and the robot need do nothing for that
        continue;
      }
      if (place == place_of(node) || (place == here && !floor_->places[here].is_ground)) break;
      crossed |= floor_->like(floor_->places[place].label);
      const bool is_milestone = product_.is_milestone(std::exchange(node, arc.node), arc);
      if (is_milestone && !floor_->places[place].is_ground) break;
    }
    return {place_of(node), crossed};
  }

  const ScanSensor& sensor_;
  Label ground_;
  std::shared_ptr<FloorPlaces> floor_;
  FloorRoadmap roadmap_;
  ProductPlanner product_;
  FloorNavigator navigator_;
  Episode episode_;
};

}  // namespace

Planners make_floor_lookahead(const Assignment& assignment, const Planning& planning) {
  const auto& sensor = std::get<ScanSensor>(assignment.world.sensor);
  const Label ground = *assignment.world.alphabet.background();
  return planners_for<FloorLookahead>(
      assignment, sensor,
      std::make_shared<FloorPlaces>(sensor, assignment.mission.accepts(), ground),
      std::make_shared<PlanningAutomata>(assignment.mission, dwell_steps),
      ProductPlanner::Settings{.written_order = planning.written_order, .background = ground});
}

}  // namespace genz
