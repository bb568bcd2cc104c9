#pragma once

#include "genz/methods/agent.hpp"

namespace genz {

/// The yardstick for grids: exact search of the full map, with no policy.
AgentFactory optimal_agents(bool written_order = false);

}  // namespace genz
