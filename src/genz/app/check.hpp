#pragma once

#include "genz/methods/registry.hpp"

namespace genz {

/// How a policy does in a world with its default planner and shield, on reach-avoid formulas and
/// layouts that no training has seen.
struct Check {
  /// Episodes in which the planner sees no way, and those that are decided at once, do not count.
  /// A policy that has just been trained is judged without `recovery`, which would hide its faults.
  static Check of(const Policy& policy, const World& world, bool recovery, int threads,
                  const std::function<void()>& poll);

  [[nodiscard]] double success() const { return share(successes); }
  [[nodiscard]] double violation() const { return share(violations); }
  [[nodiscard]] bool passes() const;

  /// Such as "success 0.42 and violation 0.10 over 96 held-out episodes".
  [[nodiscard]] std::string figures() const;

  /// That it failed, and what to try.
  [[nodiscard]] std::string failure() const;

  long episodes = 0;
  long successes = 0;
  long violations = 0;
  bool has_map = false;  ///< without one, nothing tells which episodes had no way

 private:
  [[nodiscard]] double share(long part) const {
    return static_cast<double>(part) / static_cast<double>(std::max(episodes, 1L));
  }
};

struct CheckedPolicy {
  std::shared_ptr<const Policy> policy;
  std::optional<Check> check;  ///< GenZ-LTL's policies have one
};

CheckedPolicy train_and_check(const Method& method, const Training& training,
                              const TrainOptions& options);

}  // namespace genz
