#include "genz/deploy/export.hpp"
#include "genz/deploy/sensing.hpp"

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
  const Value first = slice(outputs, 0, distribution.size);
  if (distribution.kind == ActionDistribution::Kind::categorical)
    return to_floats(operate("ArgMax", {first}));
  return distribution.kind == ActionDistribution::Kind::gaussian ? first : operate("Tanh", {first});
}

Sensing sense_in(const World& world, const Inputs& inputs, ObservationForm sensors) {
  if (const auto* grid = dynamic_cast<const Grid*>(&world)) return sense(inputs, *grid, sensors);
  if (const auto* zones = dynamic_cast<const Zones*>(&world)) return sense(inputs, *zones, sensors);
  return sense(inputs, dynamic_cast<const CustomWorld&>(world));
}

}  // namespace

std::string policy_onnx(const GenzPolicy& policy, const World& world) {
  if (policy.sensors == ObservationForm::encoded || policy.summed_cost)
    throw InputError(
        "a policy with encoded sensors or a summed cost is for comparison, and cannot be exported");
  Model model;
  const Inputs inputs{model, model.input("readings", world.measurement_size()),
                      model.input("reach", world.alphabet.size()),
                      model.input("avoid", world.alphabet.size()),
                      model.input("memory", memory_size)};
  const Sensing sensing = sense_in(world, inputs, policy.sensors);
  const Value outputs = run_network(model, policy.network, sensing.observation);
  const auto estimate = [&](GenzPolicy::Critic critic) {
    const auto link =
        std::array{"Identity", "Softplus", "Sigmoid"}[static_cast<int>(policy.link(critic))];
    return operate(link, {outputs[policy.column(critic)]});
  };
  const Value risk = min(max(estimate(GenzPolicy::risk), 0), 1);
  const Value multiplier =
      min(max(estimate(GenzPolicy::multiplier), policy.multiplier_least), policy.multiplier_most);

  model.output("action", world.actions.size,
               sensing.interpret(most_likely(policy.distribution, outputs)));
  model.output("worth", 1, estimate(GenzPolicy::value) - multiplier * risk);
  model.output("risk", 1, risk);
  model.output("next_memory", memory_size, sensing.memory);
  return model.serialize({{"world", world.content}});
}

}  // namespace genz
