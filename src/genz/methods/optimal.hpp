#pragma once

#include "genz/methods/agent.hpp"

namespace genz {

/// The yardstick for grids: exact search of the full map, with no policy.
std::unique_ptr<Agent> make_optimal_agent(const Assignment& assignment, bool written_order);

}  // namespace genz
