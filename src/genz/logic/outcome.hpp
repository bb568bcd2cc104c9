#pragma once

#include <array>
#include <string_view>

#include "genz/core/ending.hpp"
#include "genz/logic/monitor_state.hpp"

namespace genz {

enum class Outcome : std::uint8_t {
  satisfied,  ///< every continuation satisfies the formula
  violated,   ///< none does, or the world has ended the episode too soon
  holding,    ///< the trace has settled into satisfying it
  pending,
};

inline constexpr std::array every_outcome{Outcome::satisfied, Outcome::violated, Outcome::holding,
                                          Outcome::pending};

inline std::string_view name_of(Outcome outcome) {
  return std::array{"satisfied", "violated", "holding", "pending"}[static_cast<int>(outcome)];
}

inline bool is_success(Outcome outcome) {
  return outcome == Outcome::satisfied || outcome == Outcome::holding;
}

/// Whether no later step can change it.
inline bool is_final(Outcome outcome) {
  return outcome == Outcome::satisfied || outcome == Outcome::violated;
}

/// The one rule for an episode's outcome so far, which the evaluator, the formula reward and the
/// controller all use. `ending` is what the last step did to the episode.
inline Outcome judge(const MonitorState& monitor, Ending ending = Ending::none) {
  if (ending == Ending::escaped || monitor.state() == Monitor::violated) return Outcome::violated;
  if (monitor.state() == Monitor::satisfied) return Outcome::satisfied;
  // Most environments end at their goal, and also at a fall or a crash. The ending is the goal if
  // its own step completed the formula, as `goal` does for `F goal & G !hole`.
  if (ending == Ending::terminated)
    return monitor.held_since() == monitor.steps() ? Outcome::satisfied : Outcome::violated;
  return monitor.has_settled() ? Outcome::holding : Outcome::pending;
}

}  // namespace genz
