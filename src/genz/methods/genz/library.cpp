#include "genz/methods/genz/library.hpp"

#include <cstdlib>

#include "genz/core/bundled.hpp"
#include "genz/core/error.hpp"
#include "genz/core/text.hpp"
#include "genz/methods/genz/training.hpp"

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

/// The default recipe, cut down to a few seconds on two cores, and under fifteen at the limits.
/// A MuJoCo robot needs minutes.
Recipe recipe_for(const World& world) {
  if (world.is_slow) return Recipe::load("quick", world);
  Recipe recipe = Recipe::load("default", world);
  const long cost = Policy::create(world, recipe).network.cost();
  recipe.ppo.decisions = 300'000'000'000 / cost;
  recipe.ppo.checkpoints = 1;
  if (recipe.layout_steps > 0)
    recipe.layout_steps = std::max(recipe.layout_steps, world.place_count);
  return recipe;
}

}  // namespace

std::optional<Policy> bundled_policy(const World& world) {
  for (const BundledFile& file : bundled_files()) {
    if (!file.path.starts_with("policies/")) continue;
    Policy policy = Policy::parse(file.content, std::string(file.path));
    if (policy.misfit(world).empty()) return policy;
  }
  return std::nullopt;
}

Policy cached_policy(const World& world, const TrainOptions& options,
                     const std::function<void(const fs::path&)>& on_training) {
  const Recipe recipe = recipe_for(world);
  const fs::path folder = cache_folder() / fingerprint(world.content + recipe.to_toml());
  const fs::path file = folder / policy_file_name;

  // A second process waits here for the first one's policy.
  const FolderLock lock(folder, FolderLock::IfBusy::wait);
  if (fs::exists(file)) return Policy::load(file);
  on_training(folder);
  Policy policy = train(world, recipe, options);
  write_file(file, policy.serialize());
  return policy;
}

}  // namespace genz
