#pragma once

#include <memory>
#include <vector>

#include "genz/core/threads.hpp"
#include "genz/learn/input_scale.hpp"
#include "genz/learn/objective.hpp"
#include "genz/nn/adam.hpp"

namespace genz {

/// presets/default.toml explains each of these.
struct PpoSettings {
  long decisions = 0;
  int worlds = 0;
  int rollout = 0;
  int minibatch = 0;
  int shards = 0;
  int epochs = 0;
  int checkpoints = 0;
  float learning_rate = 0;
  bool anneal = false;
  float clip = 0;
  float entropy = 0;
  float kl_limit = 0;
  AdamSettings adam;

  [[nodiscard]] long batch() const { return static_cast<long>(worlds) * rollout; }
  [[nodiscard]] long iterations() const { return (decisions + batch() - 1) / batch(); }

  /// Throws InputError unless the sizes divide evenly.
  void check() const;
};

/// Proximal policy optimisation, for any method.
///
/// The environments are split into a fixed number of shards. Each collects its own rollout and its
/// part of every minibatch's gradient, so the weights do not depend on the thread count.
class Ppo {
 public:
  Ppo(Network& network, Objective& trained_by, const PpoSettings& settings, int threads);
  Ppo(const Ppo&) = delete;
  Ppo& operator=(const Ppo&) = delete;
  ~Ppo();

  /// Restarts every environment from `random`. What follows then depends only on that, the weights
  /// and the optimiser, which is why a checkpoint needs nothing else.
  void start_worlds(Random random);

  /// Collects a rollout and learns from it.
  void iterate(long iteration);

  /// The totals since the last call.
  TrainingStatistics take_statistics();

  Network& network;
  Objective& objective;
  const PpoSettings settings;
  Adam adam;
  InputScale scale;

 private:
  class Shard;

  ThreadPool pool_;
  std::vector<std::unique_ptr<Shard>> shards_;
  std::vector<const float*> gradients_;
};

}  // namespace genz
