#pragma once

#include "genz/learn/distribution.hpp"
#include "genz/learn/task_encoder.hpp"
#include "genz/methods/conditioned/task_space.hpp"
#include "genz/nn/mixing.hpp"

namespace genz {

/// Encodes each distinct task once per set of weights, and mixes its code with the observation.
class CachedTaskEncoder final : public TaskEncoder {
 public:
  /// The blocks that turn a task vector into the weights of the mixtures.
  static std::vector<Block> blocks(const Mixing& mixing);

  /// A `frozen` encoder gets no gradient, so its vectors are kept for good. `jump_output` is the
  /// logit of the ε action, or −1.
  CachedTaskEncoder(const Network& network, const Mixing& mixing, TaskSpace& space,
                    bool frozen = false, int jump_output = -1);

  /// Encodes, together, those of these tasks that have no code yet.
  void meet(std::span<const int> handles);

  void refresh(std::span<const int> handles) override;
  void forward(const std::byte* observations, std::span<const int> handles,
               std::byte* inputs) override;
  void restrict(std::span<const int> handles, ColumnView outputs) const override;
  void backward(const std::byte* observations, const std::byte* input_gradient) override;
  void finish(std::span<float> parameter_gradient) override;

 private:
  Tape::Table kept_vectors(std::span<const int> tasks);

  Precision precision_;
  Mixing mixing_;
  TaskSpace& space_;
  bool frozen_;
  int jump_output_;
  Tape tape_;
  Tape::Table last_codes_ = 0;

  // A row for each task that has been met since the weights changed.
  std::vector<int> tasks_;
  std::vector<float> codes_;
  std::vector<float> code_gradient_;
  std::vector<int> row_of_;  ///< by task, or −1

  std::vector<int> sample_rows_;
  std::vector<std::vector<float>> vectors_;  ///< by task, from a frozen encoder
};

}  // namespace genz
