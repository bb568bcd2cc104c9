#include "genz/methods/genz/recipe.hpp"

#include "genz/core/error.hpp"
#include "genz/core/settings.hpp"
#include "genz/core/text.hpp"

namespace genz {
namespace {

/// The one list of settings: each key, its field, and its range or choices.
template <class AnyRecipe, class Visit>
void for_each_setting(AnyRecipe& recipe, const Visit& visit) {
  visit("decisions", recipe.ppo.decisions, 1, 1e12);
  visit("worlds", recipe.ppo.worlds, 1, 1 << 14);
  visit("rollout", recipe.ppo.rollout, 1, 1 << 16);
  visit("minibatch", recipe.ppo.minibatch, 1, 1 << 16);
  visit("shards", recipe.ppo.shards, 1, 256);
  visit("epochs", recipe.ppo.epochs, 1, 1000);
  visit("checkpoints", recipe.ppo.checkpoints, 1, 10'000);
  visit("learning_rate", recipe.ppo.learning_rate, 0, 1e30);
  visit("anneal", recipe.ppo.anneal);
  visit("clip", recipe.ppo.clip, 0, 10);
  visit("entropy", recipe.ppo.entropy, 0, 10);
  visit("kl_limit", recipe.ppo.kl_limit, 0, 1e6);
  visit("adam_first_decay", recipe.ppo.adam.first_decay, 0, 0.9999);
  visit("adam_second_decay", recipe.ppo.adam.second_decay, 0, 0.999999);
  visit("adam_epsilon", recipe.ppo.adam.epsilon, 1e-12, 1);
  visit("gradient_norm", recipe.ppo.adam.gradient_norm, 1e-6, 1e6);
  visit("bf16", recipe.bf16);

  visit("sensors", recipe.sensors, sensor_names);
  visit("outputs", recipe.outputs, output_form_names);
  visit("convolutions", recipe.convolutions);
  visit("trunk", recipe.trunk);
  visit("activation", recipe.activation, activation_names);
  visit("actor", recipe.actor);
  visit("critics", recipe.critics);

  visit("hold", recipe.hold, 1, 100);
  visit("patience", recipe.patience, 1, horizon_limit);
  visit("layout_steps", recipe.layout_steps, 0, horizon_limit);
  visit("most_avoided", recipe.most_avoided, 0, label_limit);
  visit("avoid_any_subset", recipe.avoid_any_subset);
  visit("place_share", recipe.place_share, 0, 1);
  visit("hint_share", recipe.hint_share, 0, 1);
  visit("stay_share", recipe.stay_share, 0, 1);
  visit("idle_share", recipe.idle_share, 0, 1);
  visit("leave_share", recipe.leave_share, 0, 1);
  visit("confined_share", recipe.confined_share, 0, 1);

  visit("discount", recipe.discount, 0.01, 0.99999);
  visit("gae_lambda", recipe.gae_lambda, 0, 1);
  visit("value_weight", recipe.value_weight, 0, 1e4);
  visit("value_clip", recipe.value_clip, 0, 1e6);
  visit("risk_weight", recipe.risk_weight, 0, 1e4);
  visit("combine_advantages", recipe.combine_advantages);
  visit("risk_limit", recipe.risk_limit, 0, 1);
  visit("multiplier_weight", recipe.multiplier_weight, 0, 1e4);
  visit("multiplier_least", recipe.multiplier_least, 0, 1e4);
  visit("multiplier_most", recipe.multiplier_most, 0, 1e4);
}

template <class Number>
void read(const Setting& value, Number& field, double low, double high) {
  if constexpr (std::is_integral_v<Number>) {
    field = static_cast<Number>(value.integer(static_cast<long>(low), static_cast<long>(high)));
  } else {
    field = static_cast<Number>(value.number(low, high));
  }
}

template <class Choice>
void read(const Setting& value, Choice& field, const std::vector<std::string>& names) {
  field = static_cast<Choice>(value.choice(names));
}

void read(const Setting& value, bool& field) {
  field = value.boolean();
}

void read(const Setting& value, std::vector<int>& widths) {
  widths.clear();
  for (const Setting& item : value.items())
    widths.push_back(static_cast<int>(item.integer(1, 4096)));
}

std::string written(const auto& field, auto... /*range*/) {
  return std::format("{}", field);
}

std::string written(const auto& field, const std::vector<std::string>& names) {
  return std::format("\"{}\"", names[static_cast<int>(field)]);
}

std::string written(const std::vector<int>& widths) {
  std::vector<std::string> parts;
  for (const int width : widths) parts.push_back(std::to_string(width));
  return "[" + join(parts, ", ") + "]";
}

void apply(const Setting& table, std::vector<std::string> keys, Recipe& recipe) {
  for_each_setting(recipe, [&](const char* key, auto&&...) { keys.emplace_back(key); });
  table.allow_only(keys);
  for_each_setting(recipe, [&](const char* key, auto& field, const auto&... limits) {
    if (const auto value = table.find(key)) read(*value, field, limits...);
  });
}

void apply_preset(const std::string& preset, const World& world, Recipe& recipe) {
  const Setting file = Setting::parse(read_source("preset", preset));
  const std::vector<std::string> tables{"grid", "zones", "robot", "custom"};
  apply(file, tables, recipe);
  for (const std::string& name : tables) {
    Recipe unused;  // a mistake in another kind's table is reported too
    const bool applies = name == world.kind() || (name == "robot" && world.is_slow);
    if (const auto table = file.find(name)) apply(*table, {}, applies ? recipe : unused);
  }
}

/// Keeps a batch and a minibatch near their sizes, with the copies that the user's world has.
void fit_to_copies(PpoSettings& ppo, int copies) {
  const int steps = std::max(1, ppo.minibatch / copies);
  const long rollout = std::max<long>(ppo.rollout, ppo.batch() / copies);
  ppo.rollout = static_cast<int>((rollout + steps - 1) / steps * steps);
  ppo.minibatch = steps * copies;
  ppo.worlds = copies;
  ppo.shards = 1;
}

/// A shell eats the quotes of KEY="word", so a bare word is taken as text.
std::string as_toml(const std::string& override) {
  const std::size_t equals = override.find('=');
  if (equals == std::string::npos) throw InputError("--set takes KEY=VALUE, not '{}'", override);
  const std::string_view value = trim(std::string_view(override).substr(equals + 1));
  const bool word = !value.empty() && std::ranges::all_of(value, [](char letter) {
    return letter >= 'a' && letter <= 'z';
  });
  if (!word || value == "true" || value == "false") return override;
  return std::format("{}=\"{}\"", override.substr(0, equals), value);
}

}  // namespace

Recipe Recipe::load(const std::string& preset, const World& world,
                    const std::vector<std::string>& overrides) {
  Recipe recipe;
  apply_preset("default", world, recipe);
  apply_preset(preset, world, recipe);
  if (world.copies > 0) fit_to_copies(recipe.ppo, world.copies);
  for (const std::string& override : overrides)
    apply(Setting::parse({"--set", as_toml(override)}), {}, recipe);
  if (world.copies > 0 &&
      (recipe.ppo.worlds != world.copies || recipe.ppo.shards != 1 || recipe.hold != 1)) {
    throw InputError(
        "the copies of {} step together, so it needs worlds = {}, shards = 1 and hold = 1",
        world.name, world.copies);
  }
  recipe.ppo.check();
  if (recipe.multiplier_least > recipe.multiplier_most) {
    throw InputError("multiplier_least ({}) is above multiplier_most ({})", recipe.multiplier_least,
                     recipe.multiplier_most);
  }
  return recipe;
}

std::string Recipe::to_toml() const {
  std::string text;
  for_each_setting(*this, [&](const char* key, const auto& field, const auto&... limits) {
    text += std::format("{} = {}\n", key, written(field, limits...));
  });
  return text;
}

}  // namespace genz
