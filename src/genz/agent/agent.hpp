#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "genz/logic/monitor_state.hpp"
#include "genz/percept/world_spec.hpp"

namespace genz {

/// A valid formula that a method cannot express.
class UnsupportedFormula : public InputError {
 public:
  using InputError::InputError;
};

/// Why a formula is still pending.
enum class Status : std::uint8_t {
  underway,   ///< nothing is wrong
  stuck,      ///< the agent has made no progress for a long time
  no_way,     ///< the planner's map has no way to finish the formula, or to stay where it holds
  unsettled,  ///< the formula has held, but not throughout the last tenth of the trace
};

inline constexpr std::array every_status{Status::underway, Status::stuck, Status::no_way,
                                         Status::unsettled};

inline std::string_view name_of(Status status) {
  return std::array{"underway", "stuck", "no_way", "unsettled"}[static_cast<int>(status)];
}

/// What an agent is asked to do. The world and the mission must outlive the agent.
struct Assignment {
  const WorldSpec& world;
  const Mission& mission;
  int envs;
  int horizon;  ///< only the `optimal` planner uses it
};

/// What chose a step's action.
enum class Driver : std::uint8_t {
  policy,
  approach,  ///< the planner, on the last stretch to a place in which to stop
  parking,   ///< the planner, while there is nowhere to go
  recovery,  ///< the planner, since the policy had stalled or would have lost the way
  shield,
};

/// Whether it overruled the policy.
inline bool is_intervention(Driver driver) {
  return driver >= Driver::recovery;
}

/// What an agent is trying to do at one step.
struct Intent {
  std::optional<Label> goal;
  LabelSet avoid;
  std::optional<Status> status;  ///< where the agent can tell
  bool replanned = false;        ///< at this step
};

/// Carries out a mission in several environments at once. What it does in an episode depends on
/// that episode alone.
class Agent {
 public:
  virtual ~Agent() = default;

  /// Starts an episode. It may give an order for the `GF` goals, in which visits are then counted.
  virtual std::vector<int> begin(const Percept& percept, const MonitorState& monitor) = 0;

  /// Takes the place of begin() for an episode that is decided at position 0.
  virtual void forget(int /*env*/) {}

  /// Sets the action of each of `envs` for one step. `monitors` and `actions` have a row for every
  /// environment, and `actions` must be as the last call left it.
  virtual void act(const Percepts& percepts, std::span<const MonitorState> monitors,
                   std::span<const int> envs, ColumnView actions) = 0;

  /// Takes the place of act() once the outcome is final: comes to rest, and keeps out of `hazards`.
  virtual void rest(const Percept& percept, const LabelSet& hazards, ColumnView actions) = 0;

  [[nodiscard]] virtual Intent intent(int env) const = 0;

  /// Of the last step.
  [[nodiscard]] virtual Driver driver(int /*env*/) const { return Driver::policy; }

  /// The corners of the way that it has planned round obstacles, from the start to the end.
  [[nodiscard]] virtual std::span<const Point> route(int /*env*/) const { return {}; }

  [[nodiscard]] virtual bool reads_accelerations() const = 0;

  /// Saves or restores the episodes that are under way. `monitors` have been restored already.
  virtual void archive(Archive& archive, std::span<const MonitorState> monitors) = 0;
};

using AgentFactory = std::function<std::unique_ptr<Agent>(const Assignment&)>;

}  // namespace genz
