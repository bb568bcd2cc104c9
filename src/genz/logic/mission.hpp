#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "genz/logic/degeneralised_automaton.hpp"

namespace genz {

struct Translation;

/// A formula, compiled for a world's labels. Threads may share it.
class Mission {
 public:
  /// Throws InputError if the formula is malformed, past a limit, or unsatisfiable in the world.
  Mission(const std::string& formula, const Alphabet& alphabet);

  [[nodiscard]] const std::string& formula() const { return formula_; }  ///< as typed
  [[nodiscard]] const std::string& reading() const { return reading_; }  ///< with its brackets
  [[nodiscard]] const Monitor& monitor() const { return monitor_; }

  /// Accepts the traces that satisfy the formula.
  [[nodiscard]] const Automaton& accepts() const { return accepts_; }

  /// The goals of its top-level `GF` parts, in the order written.
  [[nodiscard]] const std::vector<std::string>& goals() const { return goals_; }

  /// The labels within which its top-level `FG` parts ask to stay.
  [[nodiscard]] const std::optional<LabelSet>& persistence() const { return persistence_; }

  [[nodiscard]] bool has_visits() const { return !goals_.empty() || persistence_; }

  /// Whether it is judged by visits alone: it has `GF` parts, and no trace is ever holding.
  [[nodiscard]] bool is_recurring() const { return has_repetition_ && !can_hold(Monitor::initial); }

  /// Whether some continuation from a state of the monitor is satisfied or holding.
  [[nodiscard]] bool can_hold(int state) const {
    return settling_.distance(state) != AcceptanceDistances::unreachable;
  }

  /// Distances to `satisfied` or `holding`. It has the monitor's states, and marks the labels that
  /// could be repeated forever.
  [[nodiscard]] const AcceptanceDistances& settling() const { return settling_; }

  /// The automaton for the goals in `order`, or for all in the order written. Built on first use.
  [[nodiscard]] std::shared_ptr<const DegeneralisedAutomaton> degeneralised(
      const std::vector<int>& order) const;
  [[nodiscard]] std::shared_ptr<const DegeneralisedAutomaton> degeneralised() const;

 private:
  Mission(std::string formula, const Translation& translation);
  Automaton multiply(const Translation& translation);

  std::string formula_;
  std::string reading_;
  std::optional<LabelSet> persistence_;
  bool has_repetition_;
  std::vector<std::string> goals_;
  std::vector<int> written_order_;
  std::vector<Subsets> goal_watchers_;
  int other_marks_ = 0;
  std::uint64_t recurrence_marks_ = 0;
  Automaton accepts_;
  Monitor monitor_;
  AcceptanceDistances settling_;

  mutable std::mutex degeneralised_mutex_;
  mutable std::map<std::vector<int>, std::shared_ptr<const DegeneralisedAutomaton>> degeneralised_;
};

}  // namespace genz
