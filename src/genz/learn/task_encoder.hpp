#pragma once

#include <span>

#include "genz/core/columns.hpp"

namespace genz {

/// Makes the network's input from a sample's observation and its task, which to the PPO loop is an
/// opaque number. Rows are in the network's precision, and its parameters are the network's blocks.
class TaskEncoder {
 public:
  virtual ~TaskEncoder() = default;

  /// The weights have changed. `tasks` lists every task of the next minibatch, if any.
  virtual void refresh(std::span<const int> tasks) = 0;

  virtual void forward(const std::byte* observations, std::span<const int> tasks,
                       std::byte* inputs) = 0;

  /// Rules out, in the network's outputs, the actions that each task does not allow.
  virtual void restrict(std::span<const int> tasks, ColumnView outputs) const = 0;

  /// Takes the gradient of the last forward()'s inputs.
  virtual void backward(const std::byte* observations, const std::byte* input_gradient) = 0;

  /// Overwrites the gradient of the blocks, from every backward() of the minibatch.
  virtual void finish(std::span<float> parameter_gradient) = 0;
};

}  // namespace genz
