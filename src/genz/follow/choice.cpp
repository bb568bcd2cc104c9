#include "genz/follow/choice.hpp"

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"
#include "genz/methods/library.hpp"
#include "genz/world/custom.hpp"

namespace genz {
namespace {

std::shared_ptr<const Policy> named_policy(const Choice& choice) {
  if (choice.trained || choice.policy.empty()) return choice.trained;
  return Policy::load(choice.policy);
}

void note(const Choice& choice, const std::string& words) {
  if (choice.on_note) choice.on_note(words);
}

}  // namespace

std::shared_ptr<const World> choose_world(const Choice& choice) {
  if (choice.given_world) return choice.given_world;
  if (!choice.world.empty()) return load_world(choice.world);
  const auto policy = named_policy(choice);
  if (!policy) return load_world("zones");
  if (!policy->blueprint.empty()) return std::make_shared<CustomWorld>(policy->blueprint);
  if (contains(bundled_names("worlds"), policy->world_name)) return load_world(policy->world_name);
  throw InputError("the policy was trained in {}; name that file as the world", policy->world_name);
}

ChosenPolicy choose_policy(const Choice& choice, const World& world) {
  const MethodKit& method = find_method(choice.method.empty() ? "genz" : choice.method.c_str());
  if (const auto policy = named_policy(choice)) {
    const std::string origin = choice.trained ? "given" : choice.policy;
    if (!choice.method.empty() && policy->method != method.name)
      throw InputError("the policy {} is for the method {}, not {}", origin, policy->method,
                       method.name);
    if (const std::string reason = policy->misfit(world); !reason.empty()) {
      const std::string message =
          std::format("the policy {} does not fit {}: {}", origin, world.name, reason);
      if (!policy->incompatibility(world).empty()) throw InputError("{}", message);
      if (!choice.allow_misfit)
        throw InputError("{}; pass --allow-misfit to run it anyway", message);
      note(choice, message);
    }
    return {policy, origin};
  }
  // The cache could not tell when the user's code had changed.
  if (!world.blueprint.empty())
    throw InputError("{} has no bundled policy; train one, and pass it as the policy", world.name);
  if (const auto policy = bundled_policy(world, method.name))
    return {policy, "bundled for " + policy->world_name};
  const TrainOptions training{
      .threads = choice.threads, .report = choice.on_training, .poll = choice.poll};
  const auto announce = [&](const std::filesystem::path& folder) {
    note(choice, std::format("no bundled policy fits {}; training one, to be cached in {}",
                             world.name, folder.string()));
  };
  return {cached_policy(world, method, training, announce), "trained for this world"};
}

std::shared_ptr<const GenzPolicy> choose_genz_policy(const Choice& choice, const World& world,
                                                     std::string_view purpose) {
  const auto policy = choose_policy(choice, world).policy;
  if (auto own = std::dynamic_pointer_cast<const GenzPolicy>(policy)) return own;
  throw InputError("only a GenZ-LTL policy can be {}, and this one is {}'s", purpose,
                   find_method(policy->method).title);
}

}  // namespace genz
