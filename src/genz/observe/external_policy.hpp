#pragma once

#include "genz/agent/subgoal_policy.hpp"
#include "genz/observe/observer.hpp"

// A policy that is the user's own code.
namespace genz {

/// Replaces a subgoal's waypoint with a label to reach, for a policy that knows only labels.
Subgoal in_labels(const WorldSpec& world, const Percept& percept, const Subgoal& subgoal);

/// The rows that such a policy is asked about. It holds no observation, so that only those that
/// the policy reads are made. It lasts for one call.
struct PolicyBatch {
  /// Writes the reduced observation of each row.
  void reduce(float* rows) const;

  const WorldSpec& world;
  const Percepts& percepts;
  FullObserver& full;
  SubgoalObserver& reduced;

  // One for each row.
  std::span<const int> envs;
  std::span<const Subgoal* const> subgoals;
  std::span<const std::uint8_t> starts;  ///< no action has yet been taken in the episode

  bool are_candidates;  ///< the subgoals are to be valued, and have not been adopted
};

struct ExternalPolicy {
  /// Writes its outputs into the span, row after row.
  using Call = std::function<void(const PolicyBatch&, std::span<float>)>;

  /// This object must outlive it.
  [[nodiscard]] std::unique_ptr<SubgoalPolicy> runner(const Assignment& assignment) const;

  std::string name;
  int repeat = 1;  ///< the most steps for which one action is kept
  Call act;        ///< gives the world's own actions
  Call value;      ///< gives a number for each row, and more is better; it may be empty
};

}  // namespace genz
