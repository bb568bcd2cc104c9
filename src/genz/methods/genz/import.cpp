#include "genz/methods/genz/import.hpp"

#include "genz/core/error.hpp"
#include "genz/core/files.hpp"
#include "genz/nn/tensor_file.hpp"
#include "genz/worlds/registry.hpp"

namespace genz {
namespace {

/// The PyTorch modules behind each of our layers, in order. Several stand side by side.
using Modules = std::vector<std::vector<std::string>>;

Modules modules_of(bool letter) {
  Modules modules =
      letter
          ? Modules{{"env_net.conv.0"}, {"env_net.conv.2"}, {"env_net.conv.4"}, {"actor.model.0"},
                    {"actor.model.2"},  {"actor.model.4"},  {"actor.model.6"}}
          : Modules{{"env_net.mlp.0"}, {"env_net.mlp.2"}, {"actor.enc.0"},
                    {"actor.enc.2"},   {"actor.enc.4"},   {"actor.mu.0", "actor.std.0"}};
  for (const char* critic : {"critic", "cost_critic", "lagrangian_net"}) {
    for (const int index : {0, 2, 4}) modules.push_back({std::format("{}.{}", critic, index)});
  }
  return modules;
}

/// PyTorch stores weights unit by unit, and images channels first. We transpose both.
void copy_module(const TensorFile& file, const std::string& module, const Layer& layer,
                 std::size_t first_unit, std::size_t units, std::span<float> parameters) {
  const std::size_t depth = layer.depth;
  const std::size_t channels = layer.input.channels;
  const std::size_t kernel = layer.kernel;
  const std::size_t stored =
      module == "actor.model.6" ? units + 1 : units;  // its fifth output is unused
  const auto& bias = file.values(module + ".bias", {stored});
  const auto& weights =
      file.values(module + ".weight", kernel > 0 ? std::vector{stored, channels, kernel, kernel}
                                                 : std::vector{stored, depth});
  for (std::size_t unit = 0; unit < units; ++unit) {
    parameters[layer.bias + first_unit + unit] = bias[unit];
    for (std::size_t input = 0; input < depth; ++input) {
      const std::size_t theirs = input % channels * (depth / channels) + input / channels;
      parameters[layer.weights + input * layer.width + first_unit + unit] =
          weights[unit * depth + theirs];
    }
  }
}

GenzPolicy convert(const TensorFile& file) {
  const bool letter = file.tensors.contains("env_net.conv.0.weight");
  if (!letter && !file.tensors.contains("env_net.mlp.0.weight")) {
    throw InputError(
        "it has neither env_net.conv.0.weight (LetterWorld) nor env_net.mlp.0.weight (ZoneEnv)");
  }
  const auto world = load_world(letter ? "letter" : "zones");
  GenzPolicy policy(*world, Recipe::load("paper", *world));
  policy.recipe = "# imported from the authors' weights\n";
  policy.seed = "unknown";
  // Their selection rule does not clamp λ.
  policy.multiplier_least = 0;
  policy.multiplier_most = std::numeric_limits<float>::max();

  std::vector<float> parameters(policy.network.parameters().size());
  const Modules modules = modules_of(letter);
  for (std::size_t index = 0; index < modules.size(); ++index) {
    const Layer& layer = policy.network.layers().at(index);
    const std::size_t units = layer.width / modules[index].size();
    for (std::size_t part = 0; part < modules[index].size(); ++part) {
      copy_module(file, modules[index][part], layer, part * units, units, parameters);
    }
  }
  policy.network.set_parameters(parameters);
  return policy;
}

}  // namespace

GenzPolicy import_weights(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  try {
    return convert(TensorFile::parse(bytes));
  } catch (const InputError& error) {
    throw InputError("cannot import {}: {}", path.string(), error.what());
  }
}

}  // namespace genz
