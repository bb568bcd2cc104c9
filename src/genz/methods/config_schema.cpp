#include "genz/methods/config_schema.hpp"

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"

namespace genz {
namespace {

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

ConfigSchema::ConfigSchema(CommonRecipe& recipe, bool measures_time) {
  LearnerSettings& learner = recipe.learner;
  add("decisions", learner.decisions, 1, 1e12);
  add("step_budget", learner.step_budget, 0, 1e12);
  add("second_budget", learner.second_budget, 0, 1e7);
  add("worlds", learner.worlds, 1, 1 << 14);
  add("rollout", learner.rollout, 1, 1 << 16);
  add("minibatch", learner.minibatch, 1, 1 << 16);
  add("shards", learner.shards, 1, 256);
  add("epochs", learner.epochs, 1, 1000);
  add("checkpoints", learner.checkpoints, 1, 10'000);
  add("learning_rate", learner.learning_rate, 0, 1e30);
  add("anneal", learner.anneal);
  add("clip", learner.clip, 0, 10);
  add("entropy", learner.entropy, 0, 10);
  add("kl_limit", learner.kl_limit, 0, 1e6);
  add("adam_first_decay", learner.adam.first_decay, 0, 0.9999);
  add("adam_second_decay", learner.adam.second_decay, 0, 0.999999);
  add("adam_epsilon", learner.adam.epsilon, 1e-12, 1);
  add("gradient_norm", learner.adam.gradient_norm, 1e-6, 1e6);
  add("bf16", recipe.bf16);
  add("trunk", recipe.trunk);
  add("hold", recipe.hold, measures_time ? 0 : 1, 100);
  add("patience", recipe.patience, measures_time ? 0 : 1, horizon_limit);
  add("layout_steps", recipe.layout_steps, 0, horizon_limit);
  add("discount", recipe.discount, measures_time ? 0 : 0.01, 0.99999);
  add("gae_lambda", recipe.gae_lambda, 0, 1);
  add("value_weight", recipe.value_weight, 0, 1e4);
}

void ConfigSchema::add(const std::string& key, bool& field) {
  entries_.push_back({key, reader(field, [](const Setting& value) { return value.boolean(); }),
                      [&] { return std::format("{}", field); }});
}

void ConfigSchema::add(const std::string& key, std::vector<int>& widths) {
  const auto read = [](const Setting& value) {
    std::vector<int> result;
    for (const Setting& item : value.items())
      result.push_back(static_cast<int>(item.integer(1, 4096)));
    return result;
  };
  const auto written = [&] {
    std::vector<std::string> parts;
    for (const int width : widths) parts.push_back(std::to_string(width));
    return "[" + join(parts, ", ") + "]";
  };
  entries_.push_back({key, reader(widths, read), written});
}

void ConfigSchema::apply(const Setting& table, bool keep, std::vector<std::string> other_keys) {
  for (const Entry& entry : entries_) other_keys.push_back(entry.key);
  table.allow_only(other_keys);
  for (const Entry& entry : entries_) {
    if (const auto value = table.find(entry.key)) entry.read(*value, keep);
  }
}

void ConfigSchema::apply_preset(const Source& preset, const std::string& kind, Robot robot,
                                bool is_discrete) {
  const Setting file = Setting::parse(preset);
  const std::vector<std::string> tables{"grid",     "zones",  "robot",   "legs",
                                        "building", "custom", "discrete"};
  apply(file, true, tables);
  for (const std::string& name : tables) {
    // A mistake in another kind's table is reported too.
    const bool applies = name == kind || (name == "robot" && robot != Robot::none) ||
                         (name == "legs" && robot == Robot::legged) ||
                         (name == "discrete" && kind == "custom" && is_discrete);
    if (const auto table = file.find(name)) apply(*table, applies);
  }
}

void ConfigSchema::apply_overrides(const std::vector<std::string>& overrides) {
  for (const std::string& override : overrides)
    apply(Setting::parse({"--set", as_toml(override)}), true);
}

std::string ConfigSchema::to_toml() const {
  std::string text;
  for (const Entry& entry : entries_) text += std::format("{} = {}\n", entry.key, entry.written());
  return text;
}

}  // namespace genz
