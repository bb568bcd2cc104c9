#pragma once

#include "genz/agent/agent.hpp"
#include "genz/env/world.hpp"

namespace genz {

/// What a Controller is made of, once its world and its policy have been found.
struct ControllerSetup {
  std::shared_ptr<const World> world;
  AgentFactory agents;
};

}  // namespace genz
