#include <climits>
#include <ranges>

#include "genz/logic/subgoal_tracker.hpp"
#include "genz/plan/builtin.hpp"

namespace genz {
namespace {

class GreedyPlanner final : public Planner {
 public:
  GreedyPlanner(const WorldSpec& world, const Planning& planning)
      : world_(world),
        patience_(planning.switching ? world.patience() : INT_MAX),
        rules_(planning.goals) {
    candidates_.reserve(world.alphabet.size() + 1);
  }

  std::vector<int> begin(const Percept& /*percept*/, const MonitorState& /*monitor*/) override {
    tracker_ = {};
    return {};
  }

  std::span<const Subgoal> propose(const Percept& /*percept*/,
                                   const MonitorState& monitor) override {
    if (tracker_.follow(monitor)) {
      untried_ = {};
      detouring_ = true;
    } else if (tracker_.is_holding() || ++waited_ < patience_) {
      return {};
    }
    waited_ = 0;
    candidates_.clear();
    if (!tracker_.is_holding()) refill(monitor);
    const Subgoals offered =
        tracker_.is_holding() ? rules_.viable(tracker_.subgoals(), monitor) : untried_;
    if (tracker_.is_holding() || offered.reach.none())
      candidates_.push_back({.avoid = tracker_.hazards(monitor)});
    rules_.append_goals(offered, monitor, world_.alphabet, candidates_);
    return candidates_;
  }

  Subgoal choose(const Percept& percept, const MonitorState& /*monitor*/,
                 std::span<const SubgoalValue> values) override {
    const Subgoal& chosen = candidates_[best_candidate(percept, values)];
    untried_.reach &= ~chosen.reach;
    goal_.reset();
    if (chosen.has_goal()) goal_ = first_of(chosen.reach);
    return chosen;
  }

  [[nodiscard]] std::optional<Label> goal() const override { return goal_; }

  void archive(Archive& archive, const MonitorState& monitor) override {
    tracker_.archive(archive, monitor);
    archive(untried_, detouring_, waited_, goal_);
  }

 private:
  /// Once every subgoal has timed out, the detours are offered, and then all of them again.
  void refill(const MonitorState& monitor) {
    for (int attempt = 0; attempt < 2 && untried_.reach.none(); ++attempt) {
      detouring_ = !detouring_;
      untried_ = rules_.viable(detouring_ ? tracker_.detours() : tracker_.subgoals(), monitor);
    }
  }

  /// While the formula holds, the first candidate is to stay. The others come back to it, for when
  /// the critic says that staying cannot be done, as on a grid with no such cell beside the agent.
  [[nodiscard]] std::size_t best_candidate(const Percept& percept,
                                           std::span<const SubgoalValue> values) const {
    const bool can_stay = !candidates_[0].has_goal();
    if (candidates_.size() == 1 ||
        (can_stay && (values.empty() || values[0].risk < untenable_risk)))
      return 0;
    const auto worth = [&](std::size_t index) {
      return values.empty() ? -world_.distance_to(percept, candidates_[index].reach)
                            : values[index].worth();
    };
    return std::ranges::max(std::views::iota(std::size_t{can_stay ? 1U : 0U}, candidates_.size()),
                            {}, worth);
  }

  const WorldSpec& world_;
  int patience_;
  GoalRules rules_;
  SubgoalTracker tracker_;

  Subgoals untried_;
  bool detouring_ = false;
  long waited_ = 0;
  std::optional<Label> goal_;
  std::vector<Subgoal> candidates_;
};

}  // namespace

Planners make_greedy(const Assignment& assignment, const Planning& planning) {
  if (std::holds_alternative<ScanSensor>(assignment.world.sensor))
    throw InputError(
        "the greedy planner knows nothing of walls, and {} is a building; use lookahead",
        assignment.world.name);
  return planners_for<GreedyPlanner>(assignment, assignment.world, planning);
}

}  // namespace genz
