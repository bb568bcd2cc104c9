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

  /// Called before each of the policy's decisions.
  virtual std::optional<Detour> detour(const Percept& /*percept*/) { return std::nullopt; }

  /// Sees each step's action, which is one environment's row, and may replace it.
  virtual Driver steer(const Percept& /*percept*/, ColumnView /*action*/, bool /*may_recover*/) {
    return Driver::policy;
  }

  [[nodiscard]] virtual std::span<const Point> route() const { return {}; }

  /// The label that it is heading for, if any.
  [[nodiscard]] virtual std::optional<Label> goal() const = 0;

  /// Empty if the planner cannot tell, in which case the monitor's progress decides.
  [[nodiscard]] virtual std::optional<Status> status() const { return std::nullopt; }

  virtual void archive(Archive& archive, const MonitorState& monitor) = 0;
};

/// One for each environment.
using Planners = std::vector<std::unique_ptr<Planner>>;

/// What stands beside an agent's planners and its policy.
struct Safeguards {
  bool tracker = false;   ///< a RegionTracker, where the world needs one
  bool shield = false;    ///< where the world's dynamics are known
  bool recovery = false;  ///< the planner drives for a while if the policy fails
};

/// An agent made of a planner for each environment and a policy for all of them.
std::unique_ptr<Agent> make_subgoal_agent(const Assignment& assignment, Planners planners,
                                          std::unique_ptr<SubgoalPolicy> policy,
                                          const Safeguards& safeguards = {});

}  // namespace genz
