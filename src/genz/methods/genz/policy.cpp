#include "genz/methods/genz/policy.hpp"

#include <nlohmann/json.hpp>

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"
#include "genz/learn/run.hpp"
#include "genz/nn/tensor_file.hpp"

namespace genz {
namespace {

using nlohmann::json;

constexpr int format_version = 1;
const std::vector<std::string> distribution_names{"categorical", "gaussian", "bounded_gaussian"};

std::vector<LayerPlan> dense_layers(const std::vector<int>& widths, Activation activation,
                                    int outputs = 0) {
  std::vector<LayerPlan> layers;
  for (const int width : widths) layers.push_back({width, activation});
  if (outputs > 0) layers.push_back({outputs});
  return layers;
}

Architecture design(const Recipe& recipe, Shape input, int action_parameters) {
  Architecture architecture{input};
  for (const int channels : recipe.convolutions)
    architecture.trunk.push_back({channels, Activation::relu, 2});
  std::ranges::copy(dense_layers(recipe.trunk, recipe.activation),
                    std::back_inserter(architecture.trunk));
  if (recipe.actor.empty() && recipe.critics.empty()) {
    architecture.heads = {{{action_parameters + Policy::critic_count}}};  // one product for all
  } else {
    architecture.heads = {dense_layers(recipe.actor, Activation::relu, action_parameters),
                          dense_layers(recipe.critics, Activation::softplus, 1),
                          dense_layers(recipe.critics, Activation::tanh, 1),
                          dense_layers(recipe.critics, Activation::softplus, 1)};
  }
  return architecture;
}

ActionDistribution distribution_for(const ActionSpace& actions, OutputForm form) {
  using enum ActionDistribution::Kind;
  if (actions.choices > 0) return {categorical, actions.choices};
  return {form == OutputForm::paper ? bounded_gaussian : gaussian, actions.size};
}

template <class Choice>
Choice named(const json& name, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, name.get<std::string>());
  if (found == names.end()) throw InputError("its metadata has the unknown value {}", name.dump());
  return static_cast<Choice>(found - names.begin());
}

json to_json(const std::vector<LayerPlan>& layers) {
  json result = json::array();
  for (const auto& [width, activation, kernel] : layers) {
    result.push_back({{"width", width},
                      {"activation", activation_names[static_cast<int>(activation)]},
                      {"kernel", kernel}});
  }
  return result;
}

std::vector<LayerPlan> layers_from(const json& layers) {
  std::vector<LayerPlan> result;
  for (const json& layer : layers) {
    result.push_back({layer.at("width"),
                      named<Activation>(layer.at("activation"), activation_names),
                      layer.at("kernel")});
  }
  return result;
}

Policy policy_from(const TensorFile& file) {
  file.require_format("policy", format_version);
  if (file.field("method") != "genz") {
    throw InputError("it is for the method '{}', which this genz lacks", file.field("method"));
  }
  const json network = json::parse(file.field("network"));
  const json observes = json::parse(file.field("observes"));
  const json acts = json::parse(file.field("acts"));
  const json& shape = observes.at("shape");
  Architecture architecture{{shape.at(0), shape.at(1), shape.at(2)},
                            layers_from(network.at("trunk"))};
  for (const json& head : network.at("heads")) architecture.heads.push_back(layers_from(head));

  Policy policy{
      .network = Network(architecture),
      .distribution = {named<ActionDistribution::Kind>(acts.at("distribution"), distribution_names),
                       acts.at("size")},
      .sensors = named<Sensors>(observes.at("sensors"), sensor_names),
      .form = named<OutputForm>(network.at("outputs"), output_form_names),
      .hold = acts.at("hold"),
      .discount = network.at("discount"),
      .multiplier_least = network.at("multiplier").at(0),
      .multiplier_most = network.at("multiplier").at(1),
      .world_name = observes.at("world"),
      .traits = observes.at("traits"),
      .blueprint = file.metadata.contains("world") ? file.field("world") : "",
      .recipe = file.field("recipe"),
      .seed = file.field("seed"),
  };
  const int size = policy.distribution.size;
  if (size < 1 || size > policy.network.outputs() ||
      policy.column(Policy::critic_count) != policy.network.outputs() || policy.hold < 1 ||
      policy.discount <= 0 || policy.discount >= 1 ||
      policy.multiplier_least > policy.multiplier_most || !policy.traits.contains("kind")) {
    throw InputError("its metadata contradicts itself");
  }
  policy.network.set_parameters(file.get(policy.network, ""));
  return policy;
}

}  // namespace

Policy Policy::create(const World& world, const Recipe& recipe, Precision precision) {
  const ActionDistribution distribution = distribution_for(world.actions, recipe.outputs);
  return {
      .network = Network(design(recipe, world.readings(recipe.sensors), distribution.parameters()),
                         precision),
      .distribution = distribution,
      .sensors = recipe.sensors,
      .form = recipe.outputs,
      .hold = recipe.hold,
      .discount = recipe.discount,
      .multiplier_least = recipe.multiplier_least,
      .multiplier_most = recipe.multiplier_most,
      .world_name = std::filesystem::path(world.name).filename(),
      .traits = world.traits,
      .blueprint = world.blueprint,
      .recipe = recipe.to_toml(),
  };
}

Policy Policy::parse(std::string_view bytes, const std::string& name) try {
  return policy_from(TensorFile::parse(bytes));
} catch (const json::exception& error) {
  throw InputError("cannot use the policy {}: its metadata is damaged ({})", name, error.what());
} catch (const InputError& error) {
  throw InputError("cannot use the policy {}: {}", name, error.what());
}

Policy Policy::load(const std::filesystem::path& path) {
  std::error_code ignored;
  const auto file = std::filesystem::is_directory(path, ignored) ? path / policy_file_name : path;
  return parse(read_file(file), file);
}

std::string Policy::serialize() const {
  const Architecture& architecture = network.architecture();
  json heads = json::array();
  for (const auto& head : architecture.heads) heads.push_back(to_json(head));
  const auto [height, width, channels] = architecture.input;

  TensorFile file;
  file.set_format("policy", format_version);
  file.metadata["method"] = "genz";
  file.metadata["network"] = json{{"trunk", to_json(architecture.trunk)},
                                  {"heads", heads},
                                  {"outputs", output_form_names[static_cast<int>(form)]},
                                  {"discount", discount},
                                  {"multiplier", {multiplier_least, multiplier_most}}}
                                 .dump();
  file.metadata["observes"] = json{
      {"sensors", sensor_names[static_cast<int>(sensors)]},
      {"shape", {height, width, channels}},
      {"world", world_name},
      {"traits", traits}}.dump(-1, ' ', false, json::error_handler_t::replace);
  file.metadata["acts"] = json{
      {"distribution", distribution_names[static_cast<int>(distribution.kind)]},
      {"size", distribution.size},
      {"hold", hold}}.dump();
  if (!blueprint.empty()) file.metadata["world"] = blueprint;
  file.metadata["recipe"] = recipe;
  file.metadata["seed"] = seed;
  file.put(network, "", network.parameters());
  return file.serialize();
}

std::filesystem::path Policy::save(const std::filesystem::path& path, bool overwrite) const {
  std::filesystem::path file = path.extension() == ".safetensors" ? path : path / policy_file_name;
  const FolderLock lock(std::filesystem::absolute(file).parent_path(), FolderLock::IfBusy::refuse);
  if (!overwrite && std::filesystem::exists(file)) {
    throw InputError("{} exists already; choose another name, or pass --overwrite", file.string());
  }
  write_file(file, serialize());
  return file;
}

std::string Policy::incompatibility(const World& world) const {
  if (traits.at("kind") != world.kind()) {
    return std::format("it is for {} worlds such as {}, and this is a {} world", traits.at("kind"),
                       world_name, world.kind());
  }
  if (network.architecture().input != world.readings(sensors)) {
    return std::format("it expects {} readings, and the world supplies {}",
                       network.architecture().input.size(), world.readings(sensors).size());
  }
  const ActionDistribution needed = distribution_for(world.actions, form);
  if (needed.kind != distribution.kind || needed.size != distribution.size)
    return "its actions are not the world's";
  return "";
}

std::string Policy::misfit(const World& world) const {
  if (std::string reason = incompatibility(world); !reason.empty()) return reason;
  const auto robot_of = [](const Traits& any) {
    return any.contains("robot") ? any.at("robot") : "";
  };
  if (robot_of(traits) != robot_of(world.traits)) return "it was trained with another robot";
  std::vector<std::string> differences;
  for (const auto& [trait, trained] : traits) {
    const auto found = world.traits.find(trait);
    if (found == world.traits.end() || found->second == trained) continue;
    differences.push_back(
        std::format("{} {} where the world has {}", trait, trained, found->second));
  }
  return differences.empty() ? "" : "it was trained with " + join(differences, "; ");
}

Link Policy::link(Critic critic) const {
  if (critic == multiplier) return Link::softplus;
  if (critic == value) return form == OutputForm::paper ? Link::softplus : Link::identity;
  return form == OutputForm::paper ? Link::identity : Link::sigmoid;
}

void Policy::read_critics(ColumnView outputs, std::size_t count) const {
  const auto read = [&](Critic critic, float low, float high) {
    const std::span<float> estimates(outputs[column(critic)], count);
    apply_link(link(critic), estimates.data(), count, estimates.data());
    for (float& estimate : estimates) estimate = std::min(std::max(estimate, low), high);
  };
  read(value, -INFINITY, INFINITY);
  read(risk, 0, 1);
  read(multiplier, multiplier_least, multiplier_most);
}

}  // namespace genz
