#include "genz/deploy/controller.hpp"

#include "genz/app/resolve.hpp"
#include "genz/deploy/setup.hpp"

namespace genz {
namespace {

ControllerSetup setup_for(const AgentRequest& request) {
  const auto world = resolve_world(request);
  return {world, resolve_agent(request, *world).agents};
}

}  // namespace

// It is here, above `deploy`, because finding a policy may mean training one.
Controller::Controller(const std::string& formula, const std::string& policy,
                       const std::string& world, const std::string& planner,
                       const std::string& method)
    : Controller(
          formula,
          setup_for({.world = world, .policy = policy, .method = method, .planner = planner})) {}

}  // namespace genz
