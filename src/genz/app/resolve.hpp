#pragma once

#include <functional>
#include <string>

#include "genz/methods/registry.hpp"
#include "genz/observe/external_policy.hpp"

// Resolves the names that users give into a world and an agent.
namespace genz {

struct AgentRequest {
  std::string world;                         ///< empty for the policy's own, or else `zones`
  std::shared_ptr<const World> given_world;  ///< in place of a name
  std::string policy;                     ///< a file or a run's folder; empty to find one that fits
  std::shared_ptr<const Policy> trained;  ///< in place of a file
  std::shared_ptr<const ExternalPolicy> external;  ///< in place of either
  std::string method;                              ///< empty for the policy's own, or else genz
  bool allow_misfit = false;

  std::string planner;  ///< empty for the best that the world and the policy allow
  bool written_order = false;
  bool switching = true;
  bool shield = true;

  int threads = 0;                                   ///< 0 for every core
  std::function<void(const std::string&)> on_note;   ///< something that the user should be told
  std::function<void(const Progress&)> on_training;  ///< of a policy for a new world
  std::function<void()> poll;                        ///< called often; it may throw, to stop
};

/// This never trains a policy, so that other mistakes can be refused first.
std::shared_ptr<const World> resolve_world(const AgentRequest& request);

inline const std::string external_method = "external";

struct ResolvedAgent {
  [[nodiscard]] bool is_external() const { return method == external_method; }

  AgentFactory agents;
  std::string method = default_method;
  std::string planner;                   ///< empty where the method has no choice of one
  std::shared_ptr<const Policy> policy;  ///< null if external, or where the planner needs none
  std::string origin;                    ///< of the policy, for people
};

/// Uses the named policy, or else the one that find_policy() gives.
ResolvedAgent resolve_agent(const AgentRequest& request, const World& world);

}  // namespace genz
