#pragma once

#include "genz/methods/conditioned/cached_task_encoder.hpp"
#include "genz/methods/conditioned/policy.hpp"
#include "genz/nn/workspace.hpp"

namespace genz {

/// Runs one of a policy's networks on the environments of a batch. An answer depends on its own
/// question alone, since tasks are encoded one by one.
class ConditionedRunner {
 public:
  struct Query {
    int env;
    int handle;
  };

  ConditionedRunner(const Network& network, const Mixing& mixing, TaskSpace& space,
                    int jump_output = -1);

  /// The network's outputs, a row for each question. They last until the next call.
  ColumnView ask(VectorEnv& batch, std::span<const Query> queries);

 private:
  static constexpr std::size_t rows = 32;

  int outputs_;
  int readings_size_;
  CachedTaskEncoder task_encoder_;
  Workspace workspace_;
  std::vector<float> inputs_;
  std::vector<float> readings_;
  std::vector<float> answers_;
};

}  // namespace genz
