#include "genz/methods/genz/policy.hpp"

#include "genz/core/error.hpp"
#include "genz/core/json.hpp"

namespace genz {
namespace {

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
    architecture.heads = {{{action_parameters + GenzPolicy::critic_count}}};  // one shared head
  } else {
    architecture.heads = {dense_layers(recipe.actor, Activation::relu, action_parameters),
                          dense_layers(recipe.critics, Activation::softplus, 1),
                          dense_layers(recipe.critics, Activation::tanh, 1),
                          dense_layers(recipe.critics, Activation::softplus, 1)};
  }
  return architecture;
}

Shape observation_shape(const World& world, ObservationForm form) {
  return make_subgoal_observer(world, form, 0)->shape;
}

template <class Choice>
Choice named(const StoredJson& name, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, name.get<std::string>());
  if (found == names.end()) throw InputError("its metadata has the unknown value {}", name.dump());
  return static_cast<Choice>(found - names.begin());
}

StoredJson to_json(const std::vector<LayerPlan>& layers) {
  StoredJson result = StoredJson::array();
  for (const auto& [width, activation, kernel] : layers) {
    result.push_back({{"width", width},
                      {"activation", activation_names[static_cast<int>(activation)]},
                      {"kernel", kernel}});
  }
  return result;
}

std::vector<LayerPlan> layers_from(const StoredJson& layers) {
  std::vector<LayerPlan> result;
  for (const StoredJson& layer : layers) {
    result.push_back({layer.at("width"),
                      named<Activation>(layer.at("activation"), activation_names),
                      layer.at("kernel")});
  }
  return result;
}

StoredJson to_json(const LabelModel& model) {
  std::vector<std::array<int, 3>> moves;
  for (int from = 0; from < std::ssize(model.moves); ++from) {
    for (const auto& [to, steps] : model.moves[from]) moves.push_back({from, to, steps});
  }
  std::vector<std::array<int, 3>> effects;
  for (const auto& [cause, affected, removes] : model.effects)
    effects.push_back({cause, affected, removes ? 1 : 0});
  StoredJson result{{"moves", moves}, {"effects", effects}, {"fragile", model.fragile}};
  result["propositions"] = model.propositions;
  result["labels"] = model.labels;
  return result;
}

LabelModel model_from(const StoredJson& stored) {
  LabelModel model{stored.at("propositions"), stored.at("labels")};
  const auto below = [](const StoredJson& number, std::size_t end, int least = 0) {
    if (number.get<int>() < least || number.get<std::size_t>() >= end)
      throw InputError("its model of the labels is damaged");
    return number.get<int>();
  };
  const std::size_t names = model.propositions.size();
  model.moves.resize(std::min<std::size_t>(model.labels.size(), label_limit));
  for (const StoredJson& move : stored.at("moves")) {
    model.moves[below(move.at(0), model.moves.size())].push_back(
        {static_cast<Label>(below(move.at(1), model.moves.size())),
         below(move.at(2), LabelModel::longest_move + 1, 1)});
  }
  for (const StoredJson& effect : stored.at("effects"))
    model.effects.push_back(
        {below(effect.at(0), names), below(effect.at(1), names), effect.at(2) != 0});
  for (const StoredJson& one : stored.at("fragile")) model.fragile.push_back(below(one, names));
  return model;
}

Architecture architecture_in(const TensorFile& file) {
  const StoredJson network = StoredJson::parse(file.field("network"));
  const StoredJson shape = StoredJson::parse(file.field("observes")).at("shape");
  Architecture architecture{{shape.at(0), shape.at(1), shape.at(2)},
                            layers_from(network.at("trunk"))};
  for (const StoredJson& head : network.at("heads"))
    architecture.heads.push_back(layers_from(head));
  return architecture;
}

}  // namespace

ActionDistribution distribution_for(const ActionSpace& actions, OutputForm form) {
  using enum ActionDistribution::Kind;
  if (actions.controls() == 0) return {categorical, actions.choices};
  return {form == OutputForm::paper ? bounded_gaussian : gaussian, actions.controls(), false,
          actions.choices};
}

GenzPolicy::GenzPolicy(const World& world, const Recipe& settings, Precision precision)
    : Policy(default_method, world, settings.to_toml()),
      network(design(settings, observation_shape(world, settings.sensors),
                     distribution_for(world.actions, settings.outputs).parameters()),
              precision),
      distribution(distribution_for(world.actions, settings.outputs)),
      sensors(settings.sensors),
      form(settings.outputs),
      hold(settings.hold),
      discount(settings.discount),
      multiplier_least(settings.multiplier_least),
      multiplier_most(settings.multiplier_most),
      summed_cost(settings.summed_cost),
      reaches_sets(settings.learner.is_off_policy()) {
  if (settings.learner.is_off_policy()) multiplier_least = multiplier_most;
  if (settings.generated_worlds) traits[general_trait] = "true";
  if (sensors == ObservationForm::encoded || shows_propositions(world, sensors))
    labels_ = world.alphabet.members();
}

GenzPolicy::GenzPolicy(const TensorFile& file) : Policy(file), network(architecture_in(file)) {
  const StoredJson outputs = StoredJson::parse(file.field("network"));
  const StoredJson acts = StoredJson::parse(file.field("acts"));
  distribution = {named<ActionDistribution::Kind>(acts.at("distribution"), distribution_names),
                  acts.at("size"), false, acts.value("mixed_choices", 0)};
  sensors =
      named<ObservationForm>(StoredJson::parse(file.field("observes")).at("sensors"), sensor_names);
  form = named<OutputForm>(outputs.at("outputs"), output_form_names);
  hold = acts.at("hold");
  discount = outputs.at("discount");
  multiplier_least = outputs.at("multiplier").at(0);
  multiplier_most = outputs.at("multiplier").at(1);
  summed_cost = outputs.value("summed_cost", false);
  channel_edge = outputs.value("channel_edge", channel_edge);
  reaches_sets = outputs.value("reaches_sets", false);
  final_labels = outputs.value("final_labels", final_labels);
  if (outputs.contains("labels")) outputs.at("labels").get_to(labels_.emplace());
  if (distribution.size < 1 || distribution.size > network.outputs() ||
      distribution.mixed_choices < 0 || distribution.mixed_choices > network.outputs() ||
      (distribution.mixed_choices > 0 && distribution.controls() == 0) ||
      column(critic_count) != network.outputs() || hold < 1 || channel_edge <= 0 || discount <= 0 ||
      discount >= 1 || multiplier_least > multiplier_most) {
    throw InputError("its metadata contradicts itself");
  }
  network.set_parameters(file.get(network, ""));
  if (file.metadata.contains("label_model"))
    label_model =
        std::make_shared<LabelModel>(model_from(StoredJson::parse(file.field("label_model"))));
}

void GenzPolicy::write(TensorFile& file) const {
  const Architecture& architecture = network.architecture();
  StoredJson heads = StoredJson::array();
  for (const auto& head : architecture.heads) heads.push_back(to_json(head));
  const auto [height, width, channels] = architecture.input;

  StoredJson description{{"trunk", to_json(architecture.trunk)},
                         {"heads", heads},
                         {"outputs", output_form_names[static_cast<int>(form)]},
                         {"discount", discount},
                         {"multiplier", {multiplier_least, multiplier_most}}};
  if (summed_cost) description["summed_cost"] = true;
  if (channel_edge != 1) description["channel_edge"] = channel_edge;
  if (reaches_sets) description["reaches_sets"] = true;
  if (!final_labels.empty()) description["final_labels"] = final_labels;
  if (labels_) description["labels"] = *labels_;
  file.metadata["network"] = description.dump();
  if (label_model) file.metadata["label_model"] = to_json(*label_model).dump();
  file.metadata["observes"] = StoredJson{
      {"sensors", sensor_names[static_cast<int>(sensors)]},
      {"shape",
       {height, width, channels}}}.dump();
  StoredJson acts{{"distribution", distribution_names[static_cast<int>(distribution.kind)]},
                  {"size", distribution.size},
                  {"hold", hold}};
  if (distribution.mixed_choices > 0) acts["mixed_choices"] = distribution.mixed_choices;
  file.metadata["acts"] = acts.dump();
  file.put(network, "", network.parameters());
}

std::string GenzPolicy::mismatch(const World& world) const {
  if (network.architecture().input != observation_shape(world, sensors)) {
    return std::format("it expects {} readings, and the world supplies {}",
                       network.architecture().input.size(),
                       observation_shape(world, sensors).size());
  }
  if (labels_ && labels_ != world.alphabet.members())
    return std::format("it has learned how the propositions of {} combine", world_name);
  const ActionDistribution needed = distribution_for(world.actions, form);
  if (needed.kind != distribution.kind || needed.size != distribution.size ||
      needed.mixed_choices != distribution.mixed_choices)
    return "its actions are not the world's";
  return "";
}

GoalRules GenzPolicy::goal_rules(const WorldSpec& world) const {
  const Alphabet& alphabet = world.alphabet;
  LabelSet labels;
  for (int label = 0; label < alphabet.size(); ++label) {
    labels[label] = std::ranges::any_of(final_labels, [&](const std::vector<std::string>& names) {
      return std::ranges::is_permutation(names, alphabet.labels()[label]);
    });
  }
  return {reaches_sets, labels};
}

float GenzPolicy::price_of_metre(const WorldSpec& world) const {
  if (!Recipe::rewards_progress(world, sensors)) return 0;
  return (1 - discount) /
         (std::get<RegionSensor>(world.sensor).top_speed * static_cast<float>(hold));
}

Link GenzPolicy::link(Critic critic) const {
  if (critic == multiplier || (critic == risk && summed_cost)) return Link::softplus;
  if (critic == value) return form == OutputForm::paper ? Link::softplus : Link::identity;
  return form == OutputForm::paper ? Link::identity : Link::sigmoid;
}

void GenzPolicy::read_critics(ColumnView outputs, std::size_t count) const {
  const auto read = [&](Critic critic, float low, float high) {
    const std::span<float> estimates(outputs[column(critic)], count);
    apply_link(link(critic), estimates.data(), count, estimates.data());
    for (float& estimate : estimates) estimate = std::min(std::max(estimate, low), high);
  };
  read(value, -INFINITY, INFINITY);
  read(risk, 0, summed_cost ? INFINITY : 1);
  read(multiplier, multiplier_least, multiplier_most);
}

}  // namespace genz
