#include "genz/nn/network.hpp"

#include <algorithm>

#include "genz/core/error.hpp"
#include "genz/nn/kernels.hpp"

namespace genz {
namespace {

constexpr int width_limit = 4096;
constexpr int input_limit = 1 << 16;
constexpr std::size_t parameter_limit = 1 << 24;

/// Every block of parameters starts on a cache line, in either precision.
std::size_t padded(std::size_t count) {
  return (count + 31) / 32 * 32;
}

}  // namespace

Network::Network(Architecture architecture, Precision precision)
    : architecture_(std::move(architecture)) {
  const int trunk_end = add_layers(architecture_.trunk, -1, "trunk");
  for (std::size_t head = 0; head < architecture_.heads.size(); ++head) {
    const std::vector<LayerPlan>& plans = architecture_.heads[head];
    if (plans.empty() || plans.back().activation != Activation::none ||
        std::ranges::any_of(plans, &LayerPlan::kernel)) {
      throw InputError("a network's head must be dense, and end without an activation");
    }
    Layer& last = layers_[add_layers(plans, trunk_end, std::format("head{}", head))];
    last.first_output = outputs_;
    outputs_ += last.width;
  }
  for (Block& block : architecture_.blocks) {
    block.start = parameters_.size();
    if (block.start + block.size() > parameter_limit)
      throw InputError("a network can have at most {} parameters", parameter_limit);
    parameters_.resize(block.start + padded(block.size()));
  }
  rounded_ = Matrix(parameters_.size(), 1, precision);
}

int Network::add_layers(const std::vector<LayerPlan>& plans, int source,
                        const std::string& prefix) {
  for (std::size_t index = 0; index < plans.size(); ++index) {
    Layer layer{plans[index], std::format("{}.{}", prefix, index), source};
    layer.input = source < 0 ? architecture_.input : layers_[source].output;
    const auto [height, width, channels] = layer.input;
    if (std::min({height, width, channels, layer.width}) < 1 || layer.width > width_limit ||
        1.0 * height * width * channels > input_limit) {
      throw InputError("the layer {} must have 1 to {} units and 1 to {} inputs", layer.name,
                       width_limit, input_limit);
    }
    if (layer.kernel < 0 || layer.kernel > std::min(height, width)) {
      throw InputError("the layer {} is a {}×{} convolution, but its input is {}×{}", layer.name,
                       layer.kernel, layer.kernel, height, width);
    }
    const bool dense = layer.kernel == 0;
    layer.depth = dense ? layer.input.size() : layer.kernel * layer.kernel * channels;
    layer.output = dense ? Shape{1, 1, layer.width}
                         : Shape{height - layer.kernel + 1, width - layer.kernel + 1, layer.width};
    layer.weights = parameters_.size();
    layer.bias = layer.weights + padded(static_cast<std::size_t>(layer.depth) * layer.width);
    if (layer.bias > parameter_limit) {
      throw InputError("a network can have at most {} parameters", parameter_limit);
    }
    parameters_.resize(layer.bias + padded(layer.width));
    source = static_cast<int>(layers_.size());
    layers_.push_back(layer);
  }
  return source;
}

void Network::initialize(Random random) {
  for (const Layer& layer : layers_) {
    const float gain = layer.is_output() ? 0.01F : layer.activation == Activation::relu ? 1.4F : 1;
    const float deviation = gain / std::sqrt(static_cast<float>(layer.depth));
    update(layer.weights, layer.depth * layer.width, [&](std::span<float> values) {
      for (float& value : values) value = deviation * random.normal();
    });
  }
  for (const Block& block : architecture_.blocks) {
    update(block.start, block.size(), [&](std::span<float> values) {
      for (float& value : values) value = block.deviation * random.normal();
    });
  }
}

const Block& Network::block(std::string_view name) const {
  const auto found = std::ranges::find(architecture_.blocks, name, &Block::name);
  if (found == architecture_.blocks.end())
    throw std::logic_error(std::format("there is no block {}", name));
  return *found;
}

long Network::cost() const {
  long total = 0;
  for (const Layer& layer : layers_) total += static_cast<long>(layer.depth) * layer.output.size();
  return total;
}

void Network::set_parameters(std::span<const float> values) {
  update(0, values.size(), [&](std::span<float> own) { std::ranges::copy(values, own.begin()); });
}

void Network::round(std::size_t start, std::size_t count) {
  convert(parameters().subspan(start, count), precision(), rounded_.row(start));
}

}  // namespace genz
