#pragma once

#include <span>
#include <string>
#include <vector>

#include "genz/core/random.hpp"
#include "genz/core/shape.hpp"
#include "genz/nn/matrix.hpp"

namespace genz {

struct LayerPlan {
  int width = 0;  ///< units, or a convolution's channels
  Activation activation = Activation::none;
  int kernel = 0;  ///< the side of an unpadded convolution of stride 1; 0 for a dense layer
};

/// A matrix of parameters that no layer uses, for a Tape.
struct Block {
  std::string name;
  int rows = 0;
  int columns = 0;
  float deviation = 0;    ///< of its first values
  std::size_t start = 0;  ///< among the parameters; the network sets it

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(rows) * columns; }
};

/// A trunk, and heads that each read its last layer. The network's outputs are the heads' last
/// layers, side by side; those are dense and have no activation.
struct Architecture {
  Shape input;
  std::vector<LayerPlan> trunk;
  std::vector<std::vector<LayerPlan>> heads;
  std::vector<Block> blocks;
};

/// A layer in its place. A convolution is a dense layer applied to every patch of its input.
struct Layer : LayerPlan {
  std::string name;
  int source = -1;  ///< the layer that it reads, or −1 for the network's input
  Shape input;
  Shape output;
  int depth = 0;            ///< inputs to each unit
  int first_output = -1;    ///< for a head's last layer, its place among the network's outputs
  std::size_t weights = 0;  ///< where its [depth × width] weights start among the parameters
  std::size_t bias = 0;

  [[nodiscard]] int patches() const { return output.height * output.width; }
  [[nodiscard]] bool is_output() const { return first_output >= 0; }
};

/// An architecture and its parameters. Running it takes a Workspace.
class Network {
 public:
  /// The parameters start at zero. Throws InputError if the layers do not fit together.
  explicit Network(Architecture architecture, Precision precision = Precision::fp32);

  /// Draws weights that keep the signal's scale, with outputs that start near zero.
  void initialize(Random random);

  [[nodiscard]] const Architecture& architecture() const { return architecture_; }
  [[nodiscard]] const std::vector<Layer>& layers() const { return layers_; }
  [[nodiscard]] const Block& block(std::string_view name) const;
  [[nodiscard]] int outputs() const { return outputs_; }
  [[nodiscard]] Precision precision() const { return rounded_.precision(); }

  /// Multiply-adds in the forward pass of one sample.
  [[nodiscard]] long cost() const;

  [[nodiscard]] std::span<const float> parameters() const { return parameters_; }

  /// Lets `change` write `count` parameters from `start` on, then rounds them for MatMul.
  template <class Change>
  void update(std::size_t start, std::size_t count, const Change& change) {
    change(std::span(parameters_).subspan(start, count));
    round(start, count);
  }

  void set_parameters(std::span<const float> values);

  /// A layer's weights in the precision of the products.
  [[nodiscard]] const std::byte* weights(const Layer& layer) const {
    return rounded_.row(layer.weights);
  }

 private:
  int add_layers(const std::vector<LayerPlan>& plans, int source, const std::string& prefix);
  void round(std::size_t start, std::size_t count);

  Architecture architecture_;
  std::vector<Layer> layers_;
  int outputs_ = 0;
  AlignedVector<float> parameters_;
  Matrix rounded_;  ///< one parameter a row
};

}  // namespace genz
