#include "genz/app/library.hpp"

#include <cstdlib>

#include "genz/core/bundled.hpp"
#include "genz/core/error.hpp"
#include "genz/core/text.hpp"
#include "genz/worlds/registry.hpp"

namespace genz {
namespace {

namespace fs = std::filesystem;

/// Beside a cached policy: its check's failure, or nothing but a line break if it passed.
constexpr std::string_view verdict_file_name = "check.txt";

/// A bundled policy with less success than this is no better a start than random weights.
constexpr double least_success_to_build_on = 0.25;

fs::path cache_folder() {
  const std::pair<const char*, const char*> places[] = {
      {"GENZ_CACHE", ""}, {"XDG_CACHE_HOME", "genz"}, {"HOME", ".cache/genz"}};
  for (const auto& [variable, below] : places) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return fs::path(value) / below;
  }
  throw InputError("there is nowhere to keep a trained policy; set GENZ_CACHE to a folder");
}

/// Keyed by the world and the recipe's text, which older versions may format differently.
fs::path cache_entry(const World& world, const std::string& recipe) {
  const auto entry = [&](const std::string& text) {
    return cache_folder() / fingerprint(world.content + text);
  };
  std::error_code ignored;
  if (fs::exists(entry(recipe) / policy_file_name, ignored)) return entry(recipe);
  for (const fs::path& folder : fs::directory_iterator(cache_folder(), ignored)) {
    const std::string stored = stored_recipe(folder);
    if (folder == entry(stored) && has_same_settings(stored, recipe)) return folder;
  }
  return entry(recipe);
}

/// Those that can run in the world at all.
std::vector<std::shared_ptr<const Policy>> bundled_for(const World& world,
                                                       const std::string& method) {
  std::vector<std::shared_ptr<const Policy>> policies;
  for (const BundledFile& file : bundled_files()) {
    if (!file.path.starts_with("policies/" + method + "/")) continue;
    auto policy = Policy::parse(file.content, std::string(file.path));
    if (policy->incompatibility(world).empty()) policies.push_back(std::move(policy));
  }
  std::ranges::stable_partition(
      policies, [&](const auto& policy) { return policy->is_general() != is_built_in(world); });
  return policies;
}

std::string origin_of_bundled(const Policy& policy) {
  return policy.is_general() ? "bundled, general" : "bundled for " + policy.world_name;
}

/// One that an older version cached has no verdict yet.
std::string verdict_on(const Policy& policy, const World& world, const fs::path& folder,
                       const TrainOptions& options) {
  if (!find_method(policy.method).has_planners()) return "";
  const fs::path file = folder / verdict_file_name;
  if (!fs::exists(file)) {
    const Check check = Check::of(policy, world, true, options.threads, options.poll);
    store_file(file, (check.passes() ? "" : check.failure()) + '\n');
  }
  return std::string(trim(read_file(file)));
}

FoundPolicy cached(const World& world, const fs::path& folder, const TrainOptions& options) {
  const auto policy = Policy::load(folder / policy_file_name);
  const std::string failure = verdict_on(*policy, world, folder, options);
  return {policy, failure.empty() ? "trained for this world" : "in " + folder.string(), failure};
}

}  // namespace

std::shared_ptr<const Policy> bundled_policy(const World& world, const std::string& method) {
  for (const auto& policy : bundled_for(world, method)) {
    if (policy->misfit(world).empty()) return policy;
  }
  return nullptr;
}

FoundPolicy find_policy(const World& world, const Method& method, const TrainOptions& options,
                        const std::function<void(const std::string&)>& note) {
  if (const auto policy = bundled_policy(world, method.name))
    return {policy, origin_of_bundled(*policy)};

  Training training = method.first_use(world);
  const fs::path folder = cache_entry(world, method.recipe(training));
  const auto is_cached = [&] {  // two methods' recipes could read the same
    return fs::exists(folder / policy_file_name) &&
           Policy::load(folder / policy_file_name)->method == method.name;
  };
  std::string reason = "no bundled policy fits " + world.name;
  if (const auto candidates = bundled_for(world, method.name);
      method.has_planners() && !candidates.empty() && !is_cached()) {
    const auto& policy = candidates[0];
    const Check check = Check::of(*policy, world, true, options.threads, options.poll);
    if (check.passes()) return {policy, origin_of_bundled(*policy) + ", and checked here"};
    reason += std::format(" (the nearest has {})", check.figures());
    if (check.success() >= least_success_to_build_on) training.start = policy;
  }

  // A second process waits here for the first one's policy.
  const FolderLock lock(folder, FolderLock::IfBusy::wait, options.poll);
  if (!is_cached()) {
    note(std::format("{}; training {}, to be cached in {}", reason,
                     training.start ? "that further" : "one", folder.string()));
    const auto policy =
        method.train(training.start ? method.further(world, training.start) : training, options);
    fs::remove(folder / verdict_file_name);
    store_file(folder / policy_file_name, policy->serialize());
  }
  return cached(world, folder, options);
}

}  // namespace genz
