#include "genz/agent/parking.hpp"
#include "genz/methods/genz/policy.hpp"

namespace genz {
namespace {

using namespace graph;

/// For each patch of a convolution, the indices of its inputs.
Indices patch_indices(const Layer& layer) {
  Indices indices;
  const int run = layer.kernel * layer.input.channels;
  for (int patch = 0; patch < layer.patches(); ++patch) {
    const auto [top, left] = std::div(patch, layer.output.width);
    for (int index = 0; index < layer.depth; ++index)
      indices.push_back(((top + index / run) * layer.input.width + left) * layer.input.channels +
                        index % run);
  }
  return indices;
}

Value run_network(Model& model, const Network& network, const Value& observation) {
  const auto parameters = [&](std::size_t start, int rows, int columns) {
    const auto values = network.parameters().subspan(start, rows * columns);
    return model.constant({values.begin(), values.end()}, {rows, columns});
  };
  std::vector<Value> results;
  std::vector<Value> outputs;
  for (const Layer& layer : network.layers()) {
    const Value input = layer.source < 0 ? observation : results[layer.source];
    const Value rows =
        layer.kernel > 0
            ? input[model.indices(patch_indices(layer), {layer.patches(), layer.depth})]
            : reshape(input, {1, -1});
    const Value sums = operate("Gemm", {rows, parameters(layer.weights, layer.depth, layer.width),
                                        parameters(layer.bias, 1, layer.width)});
    const auto operation =
        std::array{"Identity", "Relu", "Tanh", "Softplus"}[static_cast<int>(layer.activation)];
    results.push_back(reshape(operate(operation, {sums}), {-1}));
    if (layer.is_output()) outputs.push_back(results.back());
  }
  return join(outputs);
}

Value most_likely(const ActionDistribution& distribution, const Value& outputs) {
  std::vector<Value> parts;
  const int controls = distribution.controls();
  if (controls > 0) {
    const bool is_plain = distribution.kind == ActionDistribution::Kind::gaussian;
    parts.push_back(operate(is_plain ? "Identity" : "Tanh", {slice(outputs, 0, controls)}));
  }
  if (distribution.choices() > 0)
    parts.push_back(
        to_floats(operate("ArgMax", {slice(outputs, 2 * controls, distribution.choices())})));
  return join(parts);
}

}  // namespace

Recording GenzPolicy::trace(const World& world) const {
  if (summed_cost)
    throw InputError("a policy with a summed cost is for comparison, and cannot be exported");
  Model model;
  Inputs inputs{model, model.input("readings", world.measurement_size()),
                model.input("reach", world.alphabet.size()),
                model.input("avoid", world.alphabet.size()),
                model.input("memory", Inputs::memory_size)};
  if (shows_propositions(world, sensors)) inputs.label = model.input("label", 1);
  if (reaches_sets) {
    inputs.then_stays = 1 < any(inputs.reach);
    inputs.reach = min(inputs.reach, 1);
  }
  if (const LabelSet ending = goal_rules(world).final_labels; ending.any()) {
    std::vector<float> flags(world.alphabet.size());
    for (const Label label : listed(ending)) flags[label] = 1;
    inputs.avoid = max(inputs.avoid, model.constant(flags) * (1 - inputs.reach));
  }
  const auto observer = make_subgoal_observer(world, sensors, 0, channel_edge);
  const TracedObservation traced = observer->trace(inputs);
  const Value outputs = run_network(model, network, traced.observation);
  const auto estimate = [&](Critic critic) {
    const auto operation =
        std::array{"Identity", "Softplus", "Sigmoid"}[static_cast<int>(link(critic))];
    return operate(operation, {outputs[column(critic)]});
  };
  const Value danger = min(max(estimate(risk), 0), 1);
  const Value weight = min(max(estimate(multiplier), multiplier_least), multiplier_most);
  const Value action = traced.decode(most_likely(distribution, outputs));

  model.output("action", world.actions.size, park(world, inputs, action));
  Value worth = estimate(value) - weight * danger;
  if (traced.goal_distance) worth = worth - price_of_metre(world) * *traced.goal_distance;
  model.output("worth", 1, worth);
  model.output("risk", 1, danger);
  model.output("next_memory", Inputs::memory_size, traced.memory);
  return model.recording();
}

}  // namespace genz
