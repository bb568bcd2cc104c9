#include "genz/methods/genz/recipe.hpp"

#include "genz/core/error.hpp"
#include "genz/methods/config_schema.hpp"

namespace genz {
namespace {

/// The one list of settings: each key, its field, and its range or choices.
ConfigSchema schema_of(Recipe& recipe) {
  ConfigSchema schema(recipe, true);

  schema.add("early_stop", recipe.learner.early_stop);
  schema.add("replays", recipe.learner.replays, 0, 1e4);

  schema.add("sensors", recipe.sensors, sensor_names);
  schema.add("outputs", recipe.outputs, output_form_names);
  schema.add("convolutions", recipe.convolutions);
  schema.add("activation", recipe.activation, activation_names);
  schema.add("actor", recipe.actor);
  schema.add("critics", recipe.critics);

  schema.add("most_avoided", recipe.most_avoided, 0, label_limit);
  schema.add("avoid_any_subset", recipe.avoid_any_subset);
  schema.add("place_share", recipe.place_share, 0, 1);
  schema.add("hint_share", recipe.hint_share, 0, 1);
  schema.add("stay_share", recipe.stay_share, 0, 1);
  schema.add("idle_share", recipe.idle_share, 0, 1);
  schema.add("leave_share", recipe.leave_share, 0, 1);
  schema.add("confined_share", recipe.confined_share, 0, 1);
  schema.add("avoid_all", recipe.avoid_all);
  schema.add("generated_worlds", recipe.generated_worlds);
  schema.add("guided", recipe.guided);
  schema.add("quick_physics", recipe.quick_physics);

  schema.add("value_clip", recipe.value_clip, 0, 1e6);
  schema.add("risk_weight", recipe.risk_weight, 0, 1e4);
  schema.add("combine_advantages", recipe.combine_advantages);
  schema.add("risk_limit", recipe.risk_limit, 0, 1);
  schema.add("multiplier_weight", recipe.multiplier_weight, 0, 1e4);
  schema.add("multiplier_least", recipe.multiplier_least, 0, 1e4);
  schema.add("multiplier_most", recipe.multiplier_most, 0, 1e4);
  schema.add("summed_cost", recipe.summed_cost);
  schema.add("explore_first", recipe.explore_first);
  return schema;
}

void check(const Recipe& recipe, const World& world) {
  const LearnerSettings& learner = recipe.learner;
  recipe.check_copies(world);
  if (!world.moves_in_lockstep() &&
      (recipe.hold == 0 || recipe.discount == 0 || recipe.patience == 0))
    throw InputError(
        "hold, discount and patience must be above 0, except in a Gymnasium environment");
  if (learner.is_off_policy() && !world.moves_in_lockstep())
    throw InputError("replays is for a Gymnasium environment, and {} is not one", world.name);
  if (learner.is_off_policy() && (recipe.summed_cost || recipe.outputs != OutputForm::plain))
    throw InputError("summed_cost and outputs = \"paper\" are PPO's, so they need replays = 0");
  if (recipe.generated_worlds &&
      (recipe.sensors != ObservationForm::general || world.is_slow() || world.moves_in_lockstep()))
    throw InputError(
        "generated_worlds needs sensors = \"general\", and a grid or the built-in robot");
  if (recipe.summed_cost && recipe.outputs != OutputForm::plain)
    throw InputError("summed_cost needs outputs = \"plain\"");
  recipe.learner.check();
  if (recipe.multiplier_least > recipe.multiplier_most) {
    throw InputError("multiplier_least ({}) is above multiplier_most ({})", recipe.multiplier_least,
                     recipe.multiplier_most);
  }
}

}  // namespace

Recipe Recipe::load(const std::string& preset, const World& world,
                    const std::vector<std::string>& overrides) {
  Recipe recipe;
  ConfigSchema schema = schema_of(recipe);
  for (const std::string& name : {std::string("default"), preset})
    schema.apply_preset(read_source("preset", name), world.kind(), world.robot_kind,
                        world.actions.controls() == 0);
  if (world.moves_in_lockstep()) {
    // The overrides have the last word on the sizes, but they may also choose the learner.
    Recipe chosen = recipe;
    schema_of(chosen).apply_overrides(overrides);
    recipe.learner.replays = chosen.learner.replays;
    recipe.learner.fit_to_copies(world.copies);
  }
  schema.apply_overrides(overrides);
  check(recipe, world);
  return recipe;
}

Recipe Recipe::parse(const std::string& text, const World& world,
                     const std::vector<std::string>& overrides) {
  Recipe recipe;
  ConfigSchema schema = schema_of(recipe);
  schema.apply_preset({"the stored recipe", text}, world.kind(), world.robot_kind);
  schema.apply_overrides(overrides);
  check(recipe, world);
  return recipe;
}

std::string Recipe::to_toml() const {
  Recipe copy = *this;
  return schema_of(copy).to_toml();
}

}  // namespace genz
