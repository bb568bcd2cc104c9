#include "genz/follow/choice.hpp"

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"
#include "genz/methods/genz/library.hpp"
#include "genz/world/custom.hpp"

namespace genz {
namespace {

std::shared_ptr<const Policy> named_policy(const Choice& choice) {
  if (choice.trained || choice.policy.empty()) return choice.trained;
  return std::make_shared<Policy>(Policy::load(choice.policy));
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
  if (const auto policy = named_policy(choice)) {
    const std::string origin = choice.trained ? "given" : choice.policy;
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
  if (std::optional<Policy> policy = bundled_policy(world)) {
    const std::string origin = "bundled for " + policy->world_name;
    return {std::make_shared<Policy>(std::move(*policy)), origin};
  }
  const TrainOptions training{
      .threads = choice.threads, .report = choice.on_training, .poll = choice.poll};
  const auto announce = [&](const std::filesystem::path& folder) {
    note(choice, std::format("no bundled policy fits {}; training one, to be cached in {}",
                             world.name, folder.string()));
  };
  return {std::make_shared<Policy>(cached_policy(world, training, announce)),
          "trained for this world"};
}

}  // namespace genz
