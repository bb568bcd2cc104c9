#pragma once

#include <memory>
#include <vector>

#include "genz/learn/learner.hpp"

namespace genz {

/// Proximal policy optimisation, for any method.
///
/// The environments are split into a fixed number of shards. Each collects its own rollout and its
/// part of every minibatch's gradient, so the weights do not depend on the thread count.
class Ppo final : public Learner {
 public:
  Ppo(Network& trained, Objective& trained_by, const LearnerSettings& chosen, int threads);
  ~Ppo() override;

  void start_worlds(Random random) override;
  void iterate(float progress) override;
  TrainingStatistics take_statistics() override;

  int& stage() override { return objective_.stage; }
  [[nodiscard]] int stages() const override { return objective_.stages(); }

 private:
  class Shard;

  Objective& objective_;
  ThreadPool pool_;
  std::vector<std::unique_ptr<Shard>> shards_;
  std::vector<const float*> gradients_;
};

}  // namespace genz
