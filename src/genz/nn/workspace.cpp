#include "genz/nn/workspace.hpp"

#include <algorithm>
#include <cstring>

#include "genz/nn/kernels.hpp"
#include "genz/nn/small_matmul.hpp"

namespace genz {
namespace {

/// Calls `visit(image, patch, count)` for each run of `count` elements that is contiguous both in
/// a convolution's input images and in the matrix of their patches. Offsets are in elements.
template <class Visit>
void for_each_run(const Layer& layer, int samples, const Visit& visit) {
  const std::size_t pixel = layer.input.channels;
  const std::size_t line = layer.input.width * pixel;
  const std::size_t run = layer.kernel * pixel;
  std::size_t patch = 0;
  for (int sample = 0; sample < samples; ++sample) {
    for (int top = 0; top < layer.output.height; ++top) {
      for (int left = 0; left < layer.output.width; ++left) {
        for (int row = top; row < top + layer.kernel; ++row, patch += run) {
          visit((sample * layer.input.height + row) * line + left * pixel, patch, run);
        }
      }
    }
  }
}

}  // namespace

Workspace::Workspace(const Network& network, int samples, Purpose purpose)
    : network_(network), samples_(samples), purpose_(purpose) {
  const Precision precision = network.precision();
  const std::vector<Layer>& layers = network.layers();
  for (auto layer = layers.begin(); layer != layers.end(); ++layer) {
    const long rows = static_cast<long>(samples) * layer->patches();
    const Precision result = layer->is_output() ? Precision::fp32 : precision;
    Stage& stage = stages_.emplace_back();
    stage.rows = rows;
    if (layer->kernel > 0) stage.patches = Matrix(rows, layer->depth, precision);
    stage.output = Matrix(rows, layer->width, result);
    if (purpose == Purpose::deciding) continue;

    stage.forward = MatMul({.rows = rows,
                            .depth = layer->depth,
                            .columns = layer->width,
                            .operands = precision,
                            .result = result,
                            .bias = true,
                            .relu = layer->activation == Activation::relu});
    if (purpose == Purpose::collecting) continue;

    stage.gradient = Matrix(rows, layer->width, precision);
    stage.to_weights = MatMul({.rows = layer->depth,
                               .depth = rows,
                               .columns = layer->width,
                               .operands = precision,
                               .left_transposed = true});
    if (layer->source < 0 && purpose == Purpose::training && network.architecture().blocks.empty())
      continue;
    if (layer->source < 0) input_gradient_ = Matrix(samples, layer->input.size(), precision);
    // Going backward, the last reader of a layer sets its gradient and the others add to it.
    const bool shares = std::any_of(
        layer + 1, layers.end(), [&](const Layer& later) { return later.source == layer->source; });
    stage.to_input = MatMul({.rows = rows,
                             .depth = layer->width,
                             .columns = layer->depth,
                             .operands = precision,
                             .result = precision,
                             .right_transposed = true,
                             .accumulate = shares});
  }
  transposed_.resize(static_cast<std::size_t>(samples) * network.outputs());
}

const std::byte* Workspace::input_of(const Layer& layer) const {
  return layer.source < 0 ? input_ : stages_[layer.source].output.row();
}

const std::byte* Workspace::operand(int index) const {
  const Layer& layer = network_.layers()[index];
  return layer.kernel > 0 ? stages_[index].patches.row() : input_of(layer);
}

void Workspace::forward(const std::byte* input, ColumnView outputs, Heads heads) {
  run(input, samples_, outputs, heads);
}

void Workspace::decide(const float* input, std::size_t count, ColumnView outputs) {
  run(reinterpret_cast<const std::byte*>(input), static_cast<int>(count), outputs, Heads::all);
}

void Workspace::run(const std::byte* input, int count, ColumnView outputs, Heads heads) {
  input_ = input;
  const std::size_t size = element_size(network_.precision());
  for (int index = 0; index < std::ssize(stages_); ++index) {
    const Layer& layer = network_.layers()[index];
    Stage& stage = stages_[index];
    if (layer.kernel > 0) {
      const std::byte* images = input_of(layer);
      std::byte* patches = stage.patches.row();
      for_each_run(layer, count, [=](std::size_t image, std::size_t patch, std::size_t length) {
        std::memcpy(patches + patch * size, images + image * size, length * size);
      });
    }
    const long rows = static_cast<long>(count) * layer.patches();
    const float* bias = &network_.parameters()[layer.bias];
    if (purpose_ == Purpose::deciding) {
      multiply({reinterpret_cast<const float*>(operand(index)),
                &network_.parameters()[layer.weights], bias,
                reinterpret_cast<float*>(stage.output.row()), rows, layer.depth, layer.width,
                layer.activation == Activation::relu});
    } else {
      stage.forward(operand(index), network_.weights(layer), stage.output.row(), bias);
    }
    if (layer.activation > Activation::relu)
      activate_smoothly(layer.activation, rows, stage.output);
    if (!layer.is_output()) continue;

    const auto* values = reinterpret_cast<const float*>(stage.output.row());
    for (int unit = 0; unit < layer.width; ++unit) {
      float* column = outputs[layer.first_output + unit];
      for (int row = 0; row < count; ++row) column[row] = values[row * layer.width + unit];
    }
    if (heads == Heads::first) return;
  }
}

void Workspace::backward(ColumnView output_gradient, std::span<float> parameter_gradient) {
  const Precision precision = network_.precision();
  const std::size_t size = element_size(precision);
  for (int index = static_cast<int>(stages_.size()) - 1; index >= 0; --index) {
    const Layer& layer = network_.layers()[index];
    Stage& stage = stages_[index];
    if (layer.is_output()) {
      for (int unit = 0; unit < layer.width; ++unit) {
        const float* column = output_gradient[layer.first_output + unit];
        for (int row = 0; row < samples_; ++row)
          transposed_[row * layer.width + unit] = column[row];
      }
      convert(std::span(transposed_).first(stage.rows * layer.width), precision,
              stage.gradient.row());
    }
    differentiate_activation(layer.activation, stage.output, stage.rows, stage.gradient,
                             &parameter_gradient[layer.bias]);
    if (purpose_ == Purpose::training)
      stage.to_weights(operand(index), stage.gradient.row(), &parameter_gradient[layer.weights]);
    if (layer.source < 0 && input_gradient_.columns() == 0) continue;

    std::byte* below = (layer.source < 0 ? input_gradient_ : stages_[layer.source].gradient).row();
    if (layer.kernel == 0) {
      stage.to_input(stage.gradient.row(), network_.weights(layer), below);
      continue;
    }
    std::byte* patches = stage.patches.row();
    stage.to_input(stage.gradient.row(), network_.weights(layer), patches);
    std::memset(below, 0, size * samples_ * layer.input.size());
    for_each_run(layer, samples_, [=](std::size_t image, std::size_t patch, std::size_t count) {
      accumulate(patches + patch * size, count, precision, below + image * size);
    });
  }
}

}  // namespace genz
