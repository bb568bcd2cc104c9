#include "genz/follow/choice.hpp"

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"
#include "genz/methods/library.hpp"
#include "genz/world/custom.hpp"

namespace genz {

Chooser::Chooser(const Choice& choice) : choice_(choice), named_(choice.trained) {
  world = find_world();
}

const std::shared_ptr<const Policy>& Chooser::named_policy() {
  if (!named_ && !choice_.policy.empty()) named_ = Policy::load(choice_.policy);
  return named_;
}

std::shared_ptr<const World> Chooser::find_world() {
  if (choice_.given_world) return choice_.given_world;
  if (!choice_.world.empty()) return load_world(choice_.world);
  if (!named_policy()) return load_world("zones");
  if (!named_->blueprint.empty()) return std::make_shared<CustomWorld>(named_->blueprint);
  if (contains(bundled_names("worlds"), named_->world_name)) return load_world(named_->world_name);
  throw InputError("the policy was trained in {}; name that file as the world", named_->world_name);
}

std::shared_ptr<const Policy> Chooser::policy() {
  const Method& method = find_method(choice_.method.empty() ? default_method : choice_.method);
  if (named_policy()) {
    origin = choice_.trained ? "given" : choice_.policy;
    require_fit(*named_);
    return named_;
  }
  // The cache could not tell when the user's code had changed.
  if (!world->blueprint.empty())
    throw InputError("{} has no bundled policy; train one, and pass it as the policy", world->name);
  if (auto bundled = bundled_policy(*world, method.name)) {
    origin = "bundled for " + bundled->world_name;
    return bundled;
  }
  origin = "trained for this world";
  const TrainOptions training{
      .threads = choice_.threads, .report = choice_.on_training, .poll = choice_.poll};
  return cached_policy(*world, method, training, [&](const std::filesystem::path& folder) {
    note(std::format("no bundled policy fits {}; training one, to be cached in {}", world->name,
                     folder.string()));
  });
}

std::shared_ptr<const GenzPolicy> Chooser::genz_policy(std::string_view purpose) {
  const auto any = policy();
  if (auto own = std::dynamic_pointer_cast<const GenzPolicy>(any)) return own;
  throw InputError("only a GenZ-LTL policy can be {}, and this one is {}'s", purpose,
                   find_method(any->method).title);
}

void Chooser::require_fit(const Policy& policy) const {
  if (!choice_.method.empty() && policy.method != choice_.method) {
    throw InputError("the policy {} is for the method {}, not {}", origin, policy.method,
                     choice_.method);
  }
  const std::string reason = policy.misfit(*world);
  if (reason.empty()) return;
  const std::string message =
      std::format("the policy {} does not fit {}: {}", origin, world->name, reason);
  if (!policy.incompatibility(*world).empty()) throw InputError("{}", message);
  if (!choice_.allow_misfit) throw InputError("{}; pass --allow-misfit to run it anyway", message);
  note(message);
}

void Chooser::note(const std::string& words) const {
  if (choice_.on_note) choice_.on_note(words);
}

}  // namespace genz
