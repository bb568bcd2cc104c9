#pragma once

#include <span>
#include <vector>

#include "genz/core/columns.hpp"
#include "genz/nn/matmul.hpp"
#include "genz/nn/network.hpp"

namespace genz {

/// One thread's buffers for running a network on a batch. The network must outlive it.
class Workspace {
 public:
  enum class Purpose : std::uint8_t {
    deciding,    ///< for an agent, in fp32: it allocates nothing, and takes any number of samples
    collecting,  ///< for rollouts
    training,
    probing,  ///< for the gradient of the input, and not that of the weights
  };
  enum class Heads : bool { first, all };

  Workspace(const Network& network, int samples, Purpose purpose);

  [[nodiscard]] int samples() const { return samples_; }

  /// `input` has a sample a row, in the network's precision, and must last until backward().
  void forward(const std::byte* input, ColumnView outputs, Heads heads = Heads::all);

  /// For Purpose::deciding, on up to samples() rows. No row's result depends on the others.
  void decide(const float* input, std::size_t count, ColumnView outputs);

  /// Overwrites the gradient of every layer, given that of the last forward()'s outputs.
  void backward(ColumnView output_gradient, std::span<float> parameter_gradient);

  /// From the last backward(). Kept for probing, and if the network has blocks for a task encoder.
  [[nodiscard]] const std::byte* input_gradient() const { return input_gradient_.row(); }

 private:
  /// What one layer needs. Its matrices have a row for each patch of each sample.
  struct Stage {
    std::size_t rows = 0;
    Matrix patches;  ///< a convolution's input, which backward() replaces with its gradient
    Matrix output;
    Matrix gradient;
    MatMul forward;
    MatMul to_weights;
    MatMul to_input;
  };

  void run(const std::byte* input, int count, ColumnView outputs, Heads heads);

  /// The left operand of a layer's product.
  [[nodiscard]] const std::byte* operand(int index) const;
  [[nodiscard]] const std::byte* input_of(const Layer& layer) const;

  const Network& network_;
  int samples_;
  Purpose purpose_;
  std::vector<Stage> stages_;
  std::vector<float> transposed_;
  Matrix input_gradient_;
  const std::byte* input_ = nullptr;
};

}  // namespace genz
