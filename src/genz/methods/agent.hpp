#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "genz/core/error.hpp"
#include "genz/logic/monitor_state.hpp"
#include "genz/world/world.hpp"

namespace genz {

/// A formula that is sound, but that a method has no way to express.
class UnsupportedFormula : public InputError {
 public:
  using InputError::InputError;
};

/// How GenZ-LTL picks its subgoals. The other methods have no choice of planner.
struct Planning {
  enum class Kind : std::uint8_t { greedy, lookahead, optimal };

  Kind kind = Kind::lookahead;
  bool written_order = false;  ///< take `GF` goals as written, not in the best order
  bool switching = true;       ///< greedy sets a subgoal aside once it has taken too long
};

inline const std::vector<std::string> planner_names{"greedy", "lookahead", "optimal"};

/// What an agent is asked to do.
struct Assignment {
  const World& world;
  const Mission& mission;
  int horizon;
  int envs;
};

/// Carries out a mission in every environment of a batch. What it does in an episode depends on
/// that episode alone.
class Agent {
 public:
  virtual ~Agent() = default;

  [[nodiscard]] virtual ObservationForm sensors() const = 0;

  /// Starts an episode. The agent may replace `monitor`, to count visits in an order of its choice.
  virtual void begin(VectorEnv& batch, int env, MonitorState& monitor) = 0;

  /// Sets the action of each active environment for one world step. The rest of `actions` is as it
  /// was.
  virtual void act(VectorEnv& batch, std::span<MonitorState> monitors,
                   std::span<const std::uint8_t> active, ColumnView actions) = 0;

  /// The label that an environment is making for, if any. It is for pictures.
  [[nodiscard]] virtual std::optional<Label> goal(int env) const = 0;

  /// The labels that an environment is keeping out of, where the method can tell.
  [[nodiscard]] virtual LabelSet avoided(int /*env*/) const { return {}; }
};

using AgentFactory = std::function<std::unique_ptr<Agent>(const Assignment&)>;

}  // namespace genz
