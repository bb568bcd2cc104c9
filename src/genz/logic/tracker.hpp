#pragma once

#include <algorithm>
#include <ranges>

#include "genz/logic/mission.hpp"

namespace genz {

/// One trace's progress through a mission, which must outlive it.
class Tracker {
 public:
  /// Reads position 0. Visits are counted in the order of `patrol`, or else as written.
  Tracker(const Mission& mission, Label first, std::shared_ptr<const Patrol> patrol = nullptr)
      : mission_(&mission),
        patrol_(patrol || mission.goals().empty() ? std::move(patrol) : mission.patrol()) {
    step(first);
    steps_ = stay_ = 0;
  }

  void step(Label label) {
    ++steps_;
    label_ = label;
    state_ = mission_->monitor().next(state_, label);
    if (!mission_->goals().empty()) {
      const Edge& edge = patrol_->count(counted_, label);
      counted_ = edge.target;
      rounds_ += static_cast<int>(edge.marks);
    } else if (const auto& persistence = mission_->persistence()) {
      stay_ = (*persistence)[label] ? stay_ + 1 : 0;
    }
  }

  [[nodiscard]] const Mission& mission() const { return *mission_; }
  [[nodiscard]] int steps() const { return steps_; }
  [[nodiscard]] Label label() const { return label_; }
  [[nodiscard]] int state() const { return state_; }  ///< of the monitor
  [[nodiscard]] bool is_decided() const { return state_ < Monitor::initial; }
  [[nodiscard]] Outcome outcome() const { return mission_->monitor().outcome(state_, label_); }

  /// Whole rounds of the `GF` goals, or else the steps of the last unbroken stay for `FG`.
  [[nodiscard]] int visits() const { return rounds_ + stay_; }

  [[nodiscard]] std::shared_ptr<const Patrol> patrol() const {
    return patrol_ ? patrol_ : mission_->patrol();
  }

  /// The state of the count of visits.
  [[nodiscard]] int counted() const { return counted_; }

  /// The states of the patrol's course in which the trace may be.
  [[nodiscard]] auto patrol_states() const {
    return mission_->monitor().runs(state_) |
           std::views::transform([current = patrol(), counted = counted_](int run) {
             return current->entry(run, counted);
           });
  }

  /// The one of those that is nearest to the end of a round.
  [[nodiscard]] int best_patrol_state() const {
    const auto current = patrol();
    return std::ranges::min(patrol_states(), {},
                            [&](int state) { return current->course().distance(state); });
  }

 private:
  const Mission* mission_;
  std::shared_ptr<const Patrol> patrol_;
  int steps_ = 0;
  Label label_ = 0;
  int state_ = Monitor::initial;
  int counted_ = 0;
  int rounds_ = 0;
  int stay_ = 0;
};

}  // namespace genz
