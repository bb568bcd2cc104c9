#include "genz/app/library.hpp"

#include <cstdlib>

#include "genz/core/bundled.hpp"
#include "genz/core/error.hpp"
#include "genz/core/text.hpp"

namespace genz {
namespace {

namespace fs = std::filesystem;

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

}  // namespace

std::shared_ptr<const Policy> bundled_policy(const World& world, const std::string& method) {
  for (const BundledFile& file : bundled_files()) {
    if (!file.path.starts_with("policies/" + method + "/")) continue;
    auto policy = Policy::parse(file.content, std::string(file.path));
    if (policy->misfit(world).empty()) return policy;
  }
  return nullptr;
}

std::shared_ptr<const Policy> cached_policy(
    const World& world, const Method& method, const TrainOptions& options,
    const std::function<void(const fs::path&)>& on_training) {
  const Training training = method.first_use(world);
  const fs::path folder = cache_entry(world, method.recipe(training));
  const fs::path file = folder / policy_file_name;

  // A second process waits here for the first one's policy.
  const FolderLock lock(folder, FolderLock::IfBusy::wait, options.poll);
  if (fs::exists(file)) {
    auto kept = Policy::load(file);
    if (kept->method == method.name) return kept;  // two methods' recipes could read the same
  }
  on_training(folder);
  auto policy = method.train(training, options);
  store_file(file, policy->serialize());
  return policy;
}

}  // namespace genz
