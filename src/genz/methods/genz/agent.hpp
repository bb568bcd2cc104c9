#pragma once

#include "genz/methods/agent.hpp"
#include "genz/methods/genz/policy.hpp"

namespace genz {

struct Planning {
  enum class Kind : std::uint8_t { greedy, lookahead, optimal };

  Kind kind = Kind::lookahead;
  bool written_order = false;  ///< take `GF` goals as written, not in the best order
};

inline const std::vector<std::string> planner_names{"greedy", "lookahead", "optimal"};

/// GenZ-LTL's agents: the policy, run one subgoal at a time by a planner. The optimal planner
/// uses no policy, and takes null.
AgentFactory genz_agents(std::shared_ptr<const Policy> policy, Planning planning);

}  // namespace genz
