#include <algorithm>
#include <utility>

#include "genz/methods/genz/planner.hpp"

namespace genz {
namespace {

/// The share of a world's horizon after which a subgoal is set aside: the authors' 300 in 1,000.
constexpr float patience_share = 0.3F;

class GreedyPlanner final : public Planner {
 public:
  explicit GreedyPlanner(const World& world)
      : every_label_(world.alphabet.all()),
        patience_(
            std::max(1, static_cast<int>(patience_share * static_cast<float>(world.horizon)))) {}

  void begin(const Situation& now) override {
    course_ = nullptr;
    update(now);
  }

  bool update(const Situation& now) override {
    const bool moved = follow(now.tracker);
    if (moved) {
      options_.clear();
      detouring_ = true;
    } else if (holding_ || ++waited_ < patience_) {
      return false;
    }
    waited_ = 0;
    holding_ ? hold(now) : select(now);
    return true;
  }

  [[nodiscard]] std::optional<Label> goal() const override { return goal_; }

 private:
  /// Moves along the course, and says whether that calls for a new subgoal.
  bool follow(const Tracker& tracker) {
    const Mission& mission = tracker.mission();
    if (mission.can_hold(tracker.state())) {
      const bool holding = tracker.outcome() == Outcome::holding;
      const bool moved = course_ == nullptr || state_ != tracker.state() || holding != holding_;
      course_ = &mission.settling();
      state_ = tracker.state();
      holding_ = holding;
      return moved;
    }
    holding_ = false;
    const bool patrolling = course_ != nullptr && course_ != &mission.settling();
    if (const Edge* edge = patrolling ? course_->follow(state_, tracker.label()) : nullptr) {
      return std::exchange(state_, edge->target) != edge->target;
    }
    // The run that was being followed has ended, or there was none: take the best that is left.
    patrol_ = tracker.patrol();
    course_ = &patrol_->course();
    state_ = std::ranges::min(tracker.patrol_states(), {},
                              [&](int state) { return course_->distance(state); });
    return true;
  }

  /// Takes the best subgoal that has not timed out. After those come the detours, and then all
  /// of them again.
  void select(const Situation& now) {
    for (int refill = 0; refill < 2 && options_.empty(); ++refill) {
      detouring_ = !detouring_;
      options_ = detouring_ ? course_->detours(state_) : course_->subgoals(state_);
    }
    if (options_.empty())
      return rest(now.tracker.mission().monitor().violating(now.tracker.state()));
    const auto chosen = options_.begin() + best_of(now, options_);
    pursue(*chosen);
    options_.erase(chosen);
  }

  /// Keeps to the labels that hold. Where the critic says that this cannot be done, as on a grid
  /// with no such cell beside the agent, it comes back to them.
  void hold(const Situation& now) {
    rest(every_label_ & ~now.tracker.mission().monitor().holding(state_));
    if (now.pilot.appraise(now.batch, now.lane, {&focus, 1})[0].risk < 0.5F) return;
    const std::vector<Subgoal> ways_back = course_->subgoals(state_);
    const Subgoal best = ways_back[best_of(now, ways_back)];
    if (best.avoid != focus.avoid) pursue(best);
  }

  std::ptrdiff_t best_of(const Situation& now, const std::vector<Subgoal>& subgoals) {
    if (subgoals.size() == 1) return 0;
    shown_.clear();
    for (const auto& [reach, avoid] : subgoals) shown_.push_back({only(reach), avoid});
    const std::span<const Appraisal> appraisals = now.pilot.appraise(now.batch, now.lane, shown_);
    const auto worth = [](const Appraisal& one) { return one.value - one.multiplier * one.risk; };
    return std::ranges::max_element(appraisals, {}, worth) - appraisals.begin();
  }

  void pursue(const Subgoal& subgoal) {
    focus = {only(subgoal.reach), subgoal.avoid};
    goal_ = subgoal.reach;
  }

  void rest(const LabelSet& avoid) {
    focus = {.avoid = avoid};
    goal_.reset();
  }

  LabelSet every_label_;
  int patience_;

  std::shared_ptr<const Patrol> patrol_;
  const Course* course_ = nullptr;
  int state_ = 0;
  bool holding_ = false;

  std::vector<Subgoal> options_;  ///< those not tried yet
  bool detouring_ = false;
  int waited_ = 0;
  std::optional<Label> goal_;
  std::vector<Focus> shown_;
};

}  // namespace

std::unique_ptr<Planner> make_greedy_planner(const World& world) {
  return std::make_unique<GreedyPlanner>(world);
}

}  // namespace genz
