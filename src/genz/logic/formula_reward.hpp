#pragma once

#include "genz/logic/outcome.hpp"

namespace genz {

/// Makes a mission into reward and termination, for several traces at once.
///
/// Satisfying it gives +1 and violating it −1, and both end the episode. Holding at the horizon
/// gives +1, and so does each round of a recurring formula's goals.
class FormulaReward {
 public:
  struct Step {
    Outcome outcome;
    float reward;
    bool terminated;
  };

  /// The mission must outlive it.
  FormulaReward(const Mission& mission, int envs) : monitors_(envs, MonitorState(mission, 0)) {}

  Step begin(int env, Label label) {
    monitors_[env] = MonitorState(monitors_[env].mission(), label);
    return {genz::judge(monitors_[env]), 0, false};
  }

  Step judge(int env, Label label, Ending ending) {
    MonitorState& monitor = monitors_[env];
    const long visits = monitor.visits();
    monitor.step(label);
    const Outcome outcome = genz::judge(monitor, ending);
    if (outcome == Outcome::violated) return {outcome, -1, true};
    if (outcome == Outcome::satisfied) return {outcome, 1, true};
    if (outcome == Outcome::holding)
      return {outcome, ending == Ending::truncated ? 1.0F : 0, false};
    const long rounds = monitor.mission().is_recurring() ? monitor.visits() - visits : 0;
    return {outcome, static_cast<float>(rounds), false};
  }

  void archive(Archive& archive) {
    for (MonitorState& monitor : monitors_) archive(monitor);
  }

 private:
  std::vector<MonitorState> monitors_;
};

}  // namespace genz
