#pragma once

#include "genz/methods/conditioned/cached_task_encoder.hpp"
#include "genz/methods/conditioned/policy.hpp"
#include "genz/nn/workspace.hpp"
#include "genz/observe/observer.hpp"

namespace genz {

/// Runs one of a policy's networks on percepts. Tasks are encoded one by one, so that a row's
/// outputs do not depend on the rest of the batch.
class ConditionedRunner {
 public:
  struct Query {
    int env;
    int handle;
  };

  ConditionedRunner(const WorldSpec& world, const Network& network, const Mixing& mixing,
                    TaskSpace& space, int jump_output = -1);

  /// The network's outputs, a row for each query. They last until the next call.
  ColumnView ask(const Percepts& percepts, std::span<const Query> queries);

  [[nodiscard]] FullObserver& observer() const { return *observer_; }

 private:
  static constexpr std::size_t rows = 32;

  int outputs_;
  std::unique_ptr<FullObserver> observer_;
  CachedTaskEncoder task_encoder_;
  Workspace workspace_;
  std::vector<float> inputs_;
  std::vector<float> observations_;
  std::vector<float> answers_;
};

}  // namespace genz
