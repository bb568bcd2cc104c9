#pragma once

#include "genz/methods/conditioned/policy.hpp"
#include "genz/methods/conditioned/task_stem.hpp"
#include "genz/nn/pass.hpp"

namespace genz {

/// Runs one of a policy's networks on the lanes of a batch. An answer depends on its own question
/// alone, since tasks are encoded one by one.
class Driver {
 public:
  struct Question {
    int lane;
    int handle;
  };

  Driver(const Network& network, const Mixing& mixing, TaskSpace& space, int jump_output = -1);

  /// The network's outputs, a row for each question. They last until the next call.
  ColumnView ask(Batch& batch, std::span<const Question> questions);

 private:
  static constexpr std::size_t rows = 32;

  int outputs_;
  int readings_size_;
  TaskStem stem_;
  Pass pass_;
  std::vector<float> inputs_;
  std::vector<float> readings_;
  std::vector<float> answers_;
};

}  // namespace genz
