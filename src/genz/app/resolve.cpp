#include "genz/app/resolve.hpp"

#include "genz/app/library.hpp"
#include "genz/core/text.hpp"
#include "genz/plan/builtin.hpp"
#include "genz/worlds/packing.hpp"
#include "genz/worlds/registry.hpp"

namespace genz {
namespace {

// What `policy` may be in a building, beside a file.
constexpr std::string_view follower_name = "follower";
constexpr std::string_view learned_name = "learned";

std::shared_ptr<const Policy> named_policy(const AgentRequest& request) {
  const bool is_file = !request.policy.empty() &&
                       (std::filesystem::exists(request.policy) ||
                        (request.policy != follower_name && request.policy != learned_name));
  return request.trained || !is_file ? request.trained : Policy::load(request.policy);
}

void note(const AgentRequest& request, const std::string& words) {
  if (request.on_note) request.on_note(words);
}

void allow_or_refuse(const AgentRequest& request, const std::string& doubt) {
  if (!request.allow_misfit) throw InputError("{}; pass --allow-misfit to run it anyway", doubt);
  note(request, doubt);
}

void require_fit(const AgentRequest& request, const ResolvedAgent& agent, const World& world) {
  const Policy& policy = *agent.policy;
  if (!request.method.empty() && policy.method != request.method) {
    throw InputError("the policy {} is for the method {}, not {}", agent.origin, policy.method,
                     request.method);
  }
  const std::string reason = policy.misfit(world);
  if (reason.empty()) return;
  std::string message =
      std::format("the policy {} does not fit {}: {}", agent.origin, world.name, reason);
  if (!policy.incompatibility(world).empty()) throw InputError("{}", message);
  if (!request.allow_misfit && find_method(policy.method).has_planners()) {
    const Check check = Check::of(policy, world, true, request.threads, request.poll);
    if (check.passes()) return;
    message += ", and there it has " + check.figures();
  }
  allow_or_refuse(request, message);
}

void resolve_policy(const AgentRequest& request, const World& world, ResolvedAgent& agent) {
  const Method& method = find_method(request.method.empty() ? default_method : request.method);
  agent.policy = named_policy(request);
  if (!agent.policy && !request.policy.empty() && !std::holds_alternative<ScanSensor>(world.sensor))
    throw InputError("the policy '{}' is for buildings, and {} is not one", request.policy,
                     world.name);
  if (agent.policy) {
    agent.origin = request.trained ? "given" : request.policy;
    return require_fit(request, agent, world);
  }
  // The cache could not tell when the user's code had changed.
  if (!world.blueprint.empty())
    throw InputError("{} has no bundled policy; train one, and pass it as the policy", world.name);
  const TrainOptions training{
      .threads = request.threads, .report = request.on_training, .poll = request.poll};
  const auto [policy, origin, failure] =
      find_policy(world, method, training, std::bind_front(note, std::cref(request)));
  agent.policy = policy;
  agent.origin = origin;
  if (!failure.empty())
    allow_or_refuse(request, std::format("the policy for {}, {}, {}", world.name, origin, failure));
}

void refuse_needless_planner(const AgentRequest& request, const std::string& method) {
  if (method.empty() || find_method(method).has_planners()) return;
  if (!request.planner.empty() || request.written_order || !request.switching)
    throw InputError("planners and their options are GenZ-LTL's, and {} has its own way",
                     find_method(method).title);
}

}  // namespace

std::shared_ptr<const World> resolve_world(const AgentRequest& request) {
  if (request.given_world) return request.given_world;
  if (!request.world.empty()) return load_world(request.world);
  const auto policy = named_policy(request);
  if (!policy) return load_world("zones");
  if (auto world = rebuild_world(policy->world_name, policy->blueprint, policy->world_files))
    return world;
  throw InputError(
      "the policy was trained in {}, which it does not carry; name that file as the world",
      policy->world_name);
}

ResolvedAgent resolve_agent(const AgentRequest& request, const World& world) {
  refuse_needless_planner(request, request.method);
  ResolvedAgent agent{.planner = request.planner};
  const bool has_map = shows_waypoints(world, ObservationForm::unmirrored);
  const bool is_building = std::holds_alternative<ScanSensor>(world.sensor);
  for (const std::string& words : world.notes) note(request, words);
  if (request.external) {
    if (!request.method.empty())
      throw InputError("the policy {} is your own, so it has no method to name",
                       request.external->name);
    agent.method = external_method;
    agent.origin = request.external->name;
    if (agent.planner.empty()) agent.planner = default_planner(has_map);
  } else if (is_building && !request.trained &&
             (request.policy.empty() || request.policy == follower_name)) {
    if (!request.method.empty() && request.method != default_method)
      throw InputError("{} runs in no building", find_method(request.method).title);
    agent.method = default_method;
    agent.origin = follower_name;
    if (agent.planner.empty()) agent.planner = default_planner(true);
  } else if (agent.planner.empty() || find_planner(agent.planner).own_policy == nullptr) {
    resolve_policy(request, world, agent);
    refuse_needless_planner(request, agent.method = agent.policy->method);
    if (agent.planner.empty()) agent.planner = agent.policy->default_planner(world);
  }
  if (!request.switching && agent.planner != "greedy")
    throw InputError("only the greedy planner can do without switching");
  const Planning planning{agent.planner, request.written_order, request.switching, request.shield};
  PolicyFactory external;
  if (agent.origin == follower_name) external = make_path_follower;
  if (request.external) external = std::bind_front(&ExternalPolicy::runner, request.external);
  agent.agents = agent.policy ? agent.policy->agents(world, planning)
                              : planning_agents(planning, external, has_map || !external);
  return agent;
}

}  // namespace genz
