#pragma once

#include "genz/agent/agent.hpp"
#include "genz/agent/subgoal_policy.hpp"

namespace genz {

/// Decides which subgoal the policy runs, in one environment.
///
/// A choice has two halves, so that the policy can evaluate the candidates of many planners in one
/// batch between them.
class Planner {
 public:
  virtual ~Planner() = default;

  /// Starts an episode, as Agent::begin does.
  virtual std::vector<int> begin(const Percept& percept, const MonitorState& monitor) = 0;

  /// Follows each position of the trace, and gives the candidates for a new subgoal, or none to
  /// keep the present one. There is at least one at position 0.
  virtual std::span<const Subgoal> propose(const Percept& percept, const MonitorState& monitor) = 0;

  /// Picks a candidate. `values` is empty if there was only one, or if the policy has no critic.
  virtual Subgoal choose(const Percept& percept, const MonitorState& monitor,
                         std::span<const SubgoalValue> values) = 0;

  /// The label that it is heading for, if any.
  [[nodiscard]] virtual std::optional<Label> goal() const = 0;

  /// Empty if the planner cannot tell, in which case the monitor's progress decides.
  [[nodiscard]] virtual std::optional<Status> status() const { return std::nullopt; }

  virtual void archive(Archive& archive, const MonitorState& monitor) = 0;
};

/// One for each environment.
using Planners = std::vector<std::unique_ptr<Planner>>;

/// An agent made of a planner for each environment and a policy for all of them.
std::unique_ptr<Agent> make_subgoal_agent(const WorldSpec& world, Planners planners,
                                          std::unique_ptr<SubgoalPolicy> policy);

}  // namespace genz
