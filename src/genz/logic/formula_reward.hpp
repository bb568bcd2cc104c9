#pragma once

#include "genz/logic/outcome.hpp"

namespace genz {

/// Makes a mission into reward and termination, along one trace.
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

  /// Reads position 0. The mission must outlive it.
  FormulaReward(const Mission& mission, Label label) : monitor(mission, label) {}

  Step step(Label label, Ending ending) {
    const long visits = monitor.visits();
    monitor.step(label);
    const Outcome outcome = judge(monitor, ending);
    if (outcome == Outcome::violated) return {outcome, -1, true};
    if (outcome == Outcome::satisfied) return {outcome, 1, true};
    if (outcome == Outcome::holding)
      return {outcome, ending == Ending::truncated ? 1.0F : 0, false};
    const long rounds = monitor.mission().is_recurring() ? monitor.visits() - visits : 0;
    return {outcome, static_cast<float>(rounds), false};
  }

  void archive(Archive& archive) { archive(monitor); }

  MonitorState monitor;
};

}  // namespace genz
