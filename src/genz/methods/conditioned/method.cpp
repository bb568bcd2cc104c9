#include "genz/methods/conditioned/method.hpp"

#include "genz/core/bundled.hpp"
#include "genz/core/text.hpp"
#include "genz/methods/conditioned/agent.hpp"
#include "genz/methods/conditioned/training.hpp"

namespace genz {
namespace {

/// Task spaces start afresh at each checkpoint, which is what bounds their memory.
constexpr long most_decisions_a_checkpoint = 4'000'000;

constexpr int quick_fraction = 8;

Source bundled_preset(const std::string& folder) {
  const std::string path = std::format("src/genz/methods/{0}/{0}.toml", folder);
  return {path, std::string(std::ranges::find(bundled_files(), path, &BundledFile::path)->content)};
}

}  // namespace

std::vector<Block> joined(std::initializer_list<std::vector<Block>> lists) {
  std::vector<Block> blocks;
  for (const std::vector<Block>& list : lists)
    blocks.insert(blocks.end(), list.begin(), list.end());
  return blocks;
}

ConfigSchema ConditionedMethod::schema_of(ConditionedRecipe& recipe) const {
  ConfigSchema schema(recipe);
  schema.add("width", recipe.width, 2, 512);
  schema.add("mixtures", recipe.mixtures, 0, 64);
  schema.add("task_reuse", recipe.task_reuse, 1, 1 << 14);
  schema.add("curriculum_share", recipe.curriculum_share, 0, 1e6);
  schema.add("pretraining", recipe.pretraining, 0, 1e12);
  schema.add("frozen", recipe.frozen);
  schema.add("violation_reward", recipe.violation_reward, -1e3, 0);
  add_settings(schema, recipe);
  return schema;
}

ConditionedRecipe ConditionedMethod::settings(const std::string& kind, Robot robot,
                                              const std::string& preset,
                                              const std::vector<std::string>& overrides,
                                              int copies) const {
  ConditionedRecipe result;
  ConfigSchema schema = schema_of(result);
  for (const std::string& folder : {std::string("conditioned"), name})
    schema.apply_preset(bundled_preset(folder), kind, robot);
  if (preset == "quick") {
    result.learner.decisions /= quick_fraction;
    result.pretraining /= 2;
    result.learner.checkpoints = 1;
  } else if (preset != "default") {
    if (contains(bundled_names("presets"), preset))
      throw InputError("the preset '{}' is GenZ-LTL's; {} has default and quick", preset, title);
    schema.apply_preset(read_source("preset", preset), kind, robot);
  }
  if (copies > 0) result.learner.fit_to_copies(copies);
  schema.apply_overrides(overrides);
  result.learner.checkpoints = static_cast<int>(std::clamp<long>(
      result.learner.decisions / most_decisions_a_checkpoint, result.learner.checkpoints, 10'000));
  result.learner.check();
  return result;
}

ConditionedRecipe ConditionedMethod::settings(const Training& training) const {
  const World& world = training.world;
  if (std::holds_alternative<ScanSensor>(world.sensor))
    throw InputError("{} plans no routes, so it runs in no building", title);
  if (world.actions.choices > 0 && world.actions.controls() > 0)
    throw InputError("{} takes controls or a choice, and an action in {} has both", title,
                     world.name);
  if (training.start) throw InputError("only GenZ-LTL can start from a policy, and not {}", title);
  if (world.alphabet.size() < 3 || !world.alphabet.background())
    throw InputError(
        "{} needs a world with two kinds of region or more, and some ground with no name", title);
  for (const std::vector<std::string>& names : world.alphabet.labels()) {
    if (!needs_single_names || names.size() < 2) continue;
    throw InputError("{} takes one proposition at a time, and in {} {} hold at once", title,
                     world.name, join(names, " and "));
  }
  if (needs_choices && world.actions.choices == 0 &&
      (world.traits.contains("robot") || world.moves_in_lockstep()))
    throw InputError("{} needs discrete actions, and can cut down only the point robot's to those",
                     title);
  ConditionedRecipe recipe =
      settings(world.kind(), world.robot_kind, training.preset, training.overrides, world.copies);
  recipe.check_copies(world);
  return recipe;
}

std::string ConditionedMethod::recipe(const Training& training) const {
  return ConditionedPolicy(*this, training.world, settings(training)).recipe;
}

std::shared_ptr<const Policy> ConditionedMethod::train(const Training& training,
                                                       const TrainOptions& options) const {
  return Policy::parse(train_conditioned(*this, training.world, settings(training), options),
                       options.folder / policy_file_name);
}

std::shared_ptr<const Policy> ConditionedMethod::read(const TensorFile& file) const {
  return std::make_shared<ConditionedPolicy>(*this, file);
}

std::unique_ptr<Agent> ConditionedMethod::agent(const ConditionedPolicy& policy,
                                                const Assignment& assignment) const {
  return make_progressing_agent(policy, assignment);
}

}  // namespace genz
