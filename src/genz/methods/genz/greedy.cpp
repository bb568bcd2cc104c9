#include <algorithm>

#include "genz/logic/subgoal_tracker.hpp"
#include "genz/methods/genz/planner.hpp"

namespace genz {
namespace {

class GreedyPlanner final : public Planner {
 public:
  GreedyPlanner(const World& world, int patience)
      : labels_(world.alphabet.size()), patience_(patience) {
    shown_.reserve(labels_);
  }

  void begin(const Situation& now) override {
    tracker_ = {};
    update(now);
  }

  bool update(const Situation& now) override {
    if (tracker_.follow(now.monitor)) {
      options_ = {};
      detouring_ = true;
    } else if (tracker_.is_holding() || ++waited_ < patience_) {
      return false;
    }
    waited_ = 0;
    tracker_.is_holding() ? hold(now) : select(now);
    return true;
  }

  [[nodiscard]] std::optional<Label> goal() const override { return goal_; }

 private:
  /// Takes the best subgoal that has not timed out. After those come the detours, and then all
  /// of them again.
  void select(const Situation& now) {
    for (int refill = 0; refill < 2 && options_.reach.none(); ++refill) {
      detouring_ = !detouring_;
      options_ = detouring_ ? tracker_.detours() : tracker_.subgoals();
    }
    if (options_.reach.none()) return rest(now);
    pursue_best(now, options_);
    options_.reach &= ~subgoal.reach;
  }

  /// Keeps to the labels that hold. Where the critic says that this cannot be done, as on a grid
  /// with no such cell beside the agent, it comes back to them.
  void hold(const Situation& now) {
    rest(now);
    if (now.runner.appraise(now.batch, now.env, {&subgoal, 1})[0].risk < untenable_risk) return;
    if (const Subgoals ways_back = tracker_.subgoals(); ways_back.reach.any())
      pursue_best(now, ways_back);
  }

  void pursue_best(const Situation& now, const Subgoals& subgoals) {
    shown_.clear();
    for (int label = 0; label < labels_; ++label) {
      if (subgoals.reach[label])
        shown_.push_back({only(static_cast<Label>(label)), subgoals.avoid});
    }
    subgoal = shown_[0];
    if (shown_.size() > 1) {
      const std::span<const Appraisal> appraisals = now.runner.appraise(now.batch, now.env, shown_);
      const auto worth = [](const Appraisal& one) { return one.value - one.multiplier * one.risk; };
      subgoal = shown_[std::ranges::max_element(appraisals, {}, worth) - appraisals.begin()];
    }
    for (goal_ = 0; !subgoal.reach[*goal_];) ++*goal_;
  }

  void rest(const Situation& now) {
    subgoal = {.avoid = tracker_.hazards(now.monitor)};
    goal_.reset();
  }

  int labels_;
  int patience_;
  SubgoalTracker tracker_;

  Subgoals options_;  ///< those not tried yet
  bool detouring_ = false;
  int waited_ = 0;
  std::optional<Label> goal_;
  std::vector<Subgoal> shown_;
};

}  // namespace

int greedy_patience(const World& world) {
  return std::max(1, static_cast<int>(0.3F * static_cast<float>(world.horizon)));
}

std::unique_ptr<Planner> make_greedy_planner(const World& world, int patience) {
  return std::make_unique<GreedyPlanner>(world, patience);
}

}  // namespace genz
