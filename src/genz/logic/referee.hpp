#pragma once

#include "genz/logic/outcome.hpp"

namespace genz {

/// Makes a mission into reward and termination, for several traces at once.
///
/// Satisfying it gives +1 and violating it −1, and both end the episode. Holding at the horizon
/// gives +1, and so does each round of a recurring formula's goals.
class Referee {
 public:
  struct Ruling {
    Outcome outcome;
    float reward;
    bool terminated;
  };

  /// The mission must outlive it.
  Referee(const Mission& mission, int lanes) : trackers_(lanes, Tracker(mission, 0)) {}

  Ruling begin(int lane, Label label) {
    trackers_[lane] = Tracker(trackers_[lane].mission(), label);
    return {genz::judge(trackers_[lane]), 0, false};
  }

  Ruling judge(int lane, Label label, Ending ending) {
    Tracker& tracker = trackers_[lane];
    const long visits = tracker.visits();
    tracker.step(label);
    const Outcome outcome = genz::judge(tracker, ending);
    if (outcome == Outcome::violated) return {outcome, -1, true};
    if (outcome == Outcome::satisfied) return {outcome, 1, true};
    if (outcome == Outcome::holding)
      return {outcome, ending == Ending::truncated ? 1.0F : 0, false};
    const long rounds = tracker.mission().is_recurring() ? tracker.visits() - visits : 0;
    return {outcome, static_cast<float>(rounds), false};
  }

  void archive(Archive& archive) {
    for (Tracker& tracker : trackers_) archive(tracker);
  }

 private:
  std::vector<Tracker> trackers_;
};

}  // namespace genz
