#include "genz/methods/conditioned/policy.hpp"

#include <nlohmann/json.hpp>

#include "genz/core/text.hpp"
#include "genz/methods/conditioned/cached_task_encoder.hpp"
#include "genz/observe/observer.hpp"

namespace genz {
namespace {

using nlohmann::json;

/// Thrust and turn, where a method needs discrete actions.
constexpr std::array<std::array<float, 2>, 4> primitives{{{1, 0}, {-1, 0}, {1, 1}, {1, -1}}};

ChannelLayout channel_layout(const World& world) {
  return make_full_observer(world, FullObserver::Form::channels)->layout;
}

Mixing mixing_for(const ChannelLayout& layout, const ConditionedRecipe& recipe) {
  return {layout.propositions, layout.cells, layout.own, recipe.width, recipe.mixtures};
}

json field(const TensorFile& file, const std::string& key) {
  return json::parse(file.field(key));
}

int count_in(const json& object, const char* key, int low) {
  const double value = object.at(key);
  if (value < low || value > 1 << 15) throw InputError("its metadata has {} = {}", key, value);
  return static_cast<int>(value);
}

Alphabet alphabet_in(const json& observes) {
  Alphabet alphabet(observes.at("propositions").get<std::vector<std::string>>());
  for (const json& label : observes.at("labels")) alphabet.add(label);
  if (alphabet.size() < 3 || alphabet.propositions().size() > 1 << 12 || !alphabet.background())
    throw InputError("its metadata contradicts itself");
  return alphabet;
}

}  // namespace

ConditionedPolicy::ConditionedPolicy(const ConditionedMethod& defined_by, const World& world,
                                     const ConditionedRecipe& chosen, Precision precision)
    : Policy(defined_by.name, world, defined_by.to_toml(chosen)),
      definition(defined_by),
      settings(chosen),
      alphabet(world.alphabet),
      actions(world.actions),
      mixing(mixing_for(channel_layout(world), settings)),
      distribution(design_distribution()),
      network(design(definition.encoder(settings, alphabet), value_output() + 1), precision),
      second(design_second()) {}

ConditionedPolicy::ConditionedPolicy(const ConditionedMethod& defined_by, const TensorFile& file)
    : Policy(file),
      definition(defined_by),
      settings(
          definition.settings(is_on_grid() ? "grid" : "zones", Robot::none, "default", {recipe})),
      alphabet(alphabet_in(field(file, "observes"))),
      actions{count_in(field(file, "acts"), "size", 1),
              count_in(field(file, "acts"), "choices", 0)},
      mixing(mixing_for({static_cast<int>(alphabet.propositions().size()),
                         count_in(field(file, "observes"), "cells", 0),
                         count_in(field(file, "observes"), "own", 0)},
                        settings)),
      distribution(design_distribution()),
      network(design(definition.encoder(settings, alphabet), value_output() + 1)),
      second(design_second()) {
  network.set_parameters(file.get(network, ""));
  if (second) second->set_parameters(file.get(*second, "second."));
}

ActionDistribution ConditionedPolicy::design_distribution() const {
  using enum ActionDistribution::Kind;
  if (actions.choices > 0) return {categorical, actions.choices, definition.can_jump};
  if (definition.needs_choices) return {categorical, primitives.size(), definition.can_jump};
  return {gaussian, actions.size, definition.can_jump};
}

Architecture ConditionedPolicy::design(const std::vector<Block>& encoder, int outputs) const {
  Architecture architecture{.input = {.channels = mixing.result_size()},
                            .heads = {{{outputs}}},
                            .blocks = joined({encoder, CachedTaskEncoder::blocks(mixing)})};
  for (const int width : settings.trunk) architecture.trunk.push_back({width, Activation::relu});
  return architecture;
}

std::optional<Network> ConditionedPolicy::design_second() const {
  const std::vector<Block> encoder = definition.second_encoder(settings, alphabet);
  return encoder.empty() ? std::nullopt : std::optional(Network(design(encoder, 1)));
}

void ConditionedPolicy::answer(ColumnView chosen, std::size_t row, ColumnView answers,
                               std::size_t answer_row) const {
  const bool primitive = definition.needs_choices && actions.choices == 0;
  for (int control = 0; control < actions.size; ++control) {
    answers[control][answer_row] =
        primitive ? primitives[static_cast<int>(chosen[0][row])].at(control) : chosen[control][row];
  }
}

void ConditionedPolicy::write(TensorFile& file) const {
  json observes{
      {"propositions", alphabet.propositions()}, {"cells", mixing.cells}, {"own", mixing.own}};
  observes["labels"] = alphabet.labels();
  file.metadata["observes"] = observes.dump();
  file.metadata["acts"] =
      json{{"size", actions.size}, {"choices", actions.choices}, {"hold", settings.hold}}.dump();
  file.metadata["network"] =
      json{{"trunk", settings.trunk}, {"width", settings.width}, {"mixtures", settings.mixtures}}
          .dump();
  file.put(network, "", network.parameters());
  if (second) file.put(*second, "second.", second->parameters());
}

std::string ConditionedPolicy::mismatch(const World& world) const {
  if (world.alphabet.members() != alphabet.members() ||
      world.alphabet.propositions().size() != alphabet.propositions().size()) {
    return std::format("it has learned the {} propositions of {} and how they combine",
                       alphabet.propositions().size(), world_name);
  }
  const ChannelLayout layout = channel_layout(world);
  if (layout.cells != mixing.cells || layout.own != mixing.own)
    return std::format("it expects {} readings, and the world supplies {}",
                       mixing.observation_size(), layout.size());
  const bool same_actions =
      world.actions.size == actions.size && world.actions.choices == actions.choices;
  return same_actions ? "" : "its actions are not the world's";
}

std::unique_ptr<Agent> ConditionedPolicy::agent(const Assignment& assignment,
                                                const Planning& /*planning*/) const {
  return definition.agent(*this, assignment);
}

}  // namespace genz
