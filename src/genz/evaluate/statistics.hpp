#pragma once

#include <array>
#include <optional>
#include <span>

#include "genz/agent/agent.hpp"
#include "genz/logic/outcome.hpp"

namespace genz {

/// A figure with its 95% interval.
struct Estimate {
  double mean = 0;
  double low = 0;
  double high = 0;
};

/// What the tables show. Each is empty where it has no meaning.
struct Figures {
  std::optional<Estimate> success;
  std::optional<Estimate> violation;
  std::optional<Estimate> steps;
  std::optional<Estimate> visits;
};

inline constexpr std::array figure_fields{
    std::pair{"success", &Figures::success}, std::pair{"violation", &Figures::violation},
    std::pair{"steps", &Figures::steps}, std::pair{"visits", &Figures::visits}};

/// A group's figures: each is the mean over the tasks that have it. But a group has no steps if one
/// of its tasks never succeeded, since leaving out the hardest would flatter it.
///
/// Tasks share their layouts, so the interval is the mean of theirs, which holds however alike
/// their results are.
Figures average(std::span<const Figures> tasks);

/// The mean of one figure from each seed, with Student's interval. One seed has no interval.
Estimate across_seeds(std::span<const double> values);

/// Sums of whole numbers. Being exact, they do not depend on the order in which episodes end.
struct Sums {
  long count = 0;
  long total = 0;
  __extension__ __int128 squares = 0;

  void add(long value);
  Sums& operator+=(const Sums& other);

  /// The mean, with the normal interval.
  [[nodiscard]] std::optional<Estimate> estimate() const;
};

/// How one episode ended.
struct EpisodeSummary {
  /// What the `steps` figure averages over the successful episodes.
  [[nodiscard]] int steps_to_success() const {
    return outcome == Outcome::holding ? held_since : steps;
  }

  /// A recurring formula is never satisfied, so there it is enough to be still on the way.
  [[nodiscard]] bool has_failed(const Mission& mission) const {
    return !is_success(outcome) && !(mission.is_recurring() && status == Status::underway);
  }

  Outcome outcome = Outcome::pending;
  std::optional<Status> status;  ///< why it is pending
  bool escaped = false;          ///< the world, and not the formula, made it a violation
  int steps = 0;
  int held_since = 0;  ///< for a `holding` episode, the step from which it has held
  int visits = 0;
  int interventions = 0;  ///< steps at which the shield or the planner overruled the policy
  int bumps = 0;          ///< times that a person walked into the robot
};

/// The results of many episodes of one task.
struct Score {
  std::array<long, 4> outcomes{};  ///< how many ended in each Outcome
  std::array<long, 4> statuses{};  ///< how many of the pending ones had each Status
  Sums steps;                      ///< of the successful episodes
  Sums visits;                     ///< of the episodes without a violation
  long all_steps = 0;
  long interventions = 0;
  long bumps = 0;

  void add(const EpisodeSummary& episode);
  Score& operator+=(const Score& other);

  [[nodiscard]] long episodes() const;
  [[nodiscard]] long count(Outcome outcome) const { return outcomes[static_cast<int>(outcome)]; }
  [[nodiscard]] long count(Status status) const { return statuses[static_cast<int>(status)]; }

  /// Of all steps.
  [[nodiscard]] double intervention_share() const {
    return static_cast<double>(interventions) / static_cast<double>(std::max(all_steps, 1L));
  }

  /// A share of the episodes, with Wilson's interval.
  [[nodiscard]] Estimate share(long part) const;
};

}  // namespace genz
