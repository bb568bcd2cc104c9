#pragma once

#include <algorithm>
#include <ranges>

#include "genz/core/archive.hpp"
#include "genz/logic/mission.hpp"

namespace genz {

/// One trace's progress through a mission, which must outlive it.
class MonitorState {
 public:
  /// Reads position 0. Goals are counted in the order of `degeneralised`, or else as written.
  MonitorState(const Mission& mission, Label first,
               std::shared_ptr<const DegeneralisedAutomaton> degeneralised = nullptr)
      : mission_(&mission),
        degeneralised_(degeneralised || mission.goals().empty() ? std::move(degeneralised)
                                                                : mission.degeneralised()) {
    step(first);
    stay_ = 0;
  }

  void step(Label label) {
    const Monitor& monitor = mission_->monitor();
    const bool restarts = monitor.restarting(state_)[label];
    if (!is_decided()) last_undecided_ = state_;
    ++steps_;
    label_ = label;
    state_ = monitor.next(state_, label);
    const bool round_ended = count_visits();
    const bool keeps = monitor.keeping(state_)[label];
    if (restarts || !keeps) {
      kept_since_ = keeps ? steps_ : steps_ + 1;
      held_since_ = not_holding;
    }
    if (keeps && (is_repeatable() || (round_ended && mission_->can_hold(state_)))) {
      held_since_ = std::min(held_since_, steps_);
      last_met_ = steps_;
    }
  }

  [[nodiscard]] const Mission& mission() const { return *mission_; }
  [[nodiscard]] long steps() const { return steps_; }
  [[nodiscard]] Label label() const { return label_; }
  [[nodiscard]] int state() const { return state_; }  ///< of the monitor
  [[nodiscard]] bool is_decided() const { return state_ < Monitor::initial; }

  /// Whether repeating the last label forever would satisfy the formula.
  [[nodiscard]] bool is_repeatable() const { return mission_->monitor().holding(state_)[label_]; }

  /// The step from which the formula has held without a break; past steps() if it does not hold.
  [[nodiscard]] long held_since() const { return held_since_; }

  [[nodiscard]] bool has_ever_held() const { return last_met_ >= 0; }

  /// Whether the formula has held throughout the closing stretch, which is the last tenth of the
  /// trace, and any `GF` goals were met within it.
  [[nodiscard]] bool has_settled() const {
    const long stretch_start = steps_ - (steps_ + 9) / 10;
    return held_since_ <= steps_ && last_met_ >= stretch_start &&
           (kept_since_ <= stretch_start || mission_->monitor().is_stable(state_));
  }

  /// The labels that would violate the formula now or, once it is decided, that last would have.
  [[nodiscard]] LabelSet hazards() const {
    return mission_->monitor().violating(is_decided() ? last_undecided_ : state_);
  }

  /// Whole rounds of the `GF` goals, or else the steps of the last unbroken stay for `FG`.
  [[nodiscard]] long visits() const { return rounds_ + stay_; }

  [[nodiscard]] std::shared_ptr<const DegeneralisedAutomaton> degeneralised() const {
    return degeneralised_ ? degeneralised_ : mission_->degeneralised();
  }

  /// The state of the round counter.
  [[nodiscard]] int counted() const { return counted_; }

  /// The states of the degeneralised automaton in which the trace may be.
  [[nodiscard]] auto degeneralised_states() const {
    return mission_->monitor().runs(state_) |
           std::views::transform([current = degeneralised(), counted = counted_](int run) {
             return current->entry(run, counted);
           });
  }

  /// The one of those that is nearest to the end of a round.
  [[nodiscard]] int best_degeneralised_state() const {
    const auto current = degeneralised();
    return std::ranges::min(degeneralised_states(), {},
                            [&](int state) { return current->distances().distance(state); });
  }

  void archive(Archive& archive) {
    std::vector<int> order = degeneralised_ ? degeneralised_->order() : std::vector<int>();
    archive(order, steps_, label_, state_, last_undecided_, kept_since_, held_since_, last_met_,
            counted_, rounds_, stay_);
    if (degeneralised_ && archive.is_restoring()) degeneralised_ = mission_->degeneralised(order);
  }

 private:
  static constexpr long not_holding = std::numeric_limits<long>::max();

  /// Says whether the last label ended a round.
  bool count_visits() {
    if (mission_->goals().empty()) {
      if (const auto& persistence = mission_->persistence())
        stay_ = (*persistence)[label_] ? stay_ + 1 : 0;
      return false;
    }
    const Edge& edge = degeneralised_->count(counted_, label_);
    counted_ = edge.target;
    rounds_ += static_cast<long>(edge.marks);
    return edge.marks != 0;
  }

  const Mission* mission_;
  std::shared_ptr<const DegeneralisedAutomaton> degeneralised_;
  long steps_ = -1;
  Label label_ = 0;
  int state_ = Monitor::initial;
  int last_undecided_ = Monitor::initial;
  long kept_since_ = 0;  ///< like `held_since_`, but leaving out the `GF` parts
  long held_since_ = not_holding;
  long last_met_ = -1;  ///< the last step at which the whole formula held, `GF` goals included
  int counted_ = 0;
  long rounds_ = 0;
  long stay_ = 0;
};

}  // namespace genz
