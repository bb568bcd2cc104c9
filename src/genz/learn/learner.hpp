#pragma once

#include "genz/learn/input_scale.hpp"
#include "genz/learn/objective.hpp"
#include "genz/nn/adam.hpp"
#include "genz/nn/tensor_file.hpp"

namespace genz {

/// presets/default.toml explains each of these.
struct LearnerSettings {
  long decisions = 0;
  long step_budget = 0;
  float second_budget = 0;
  bool early_stop = false;
  int worlds = 0;
  int rollout = 0;
  int minibatch = 0;
  int shards = 0;
  int epochs = 0;
  int replays = 0;
  int checkpoints = 0;
  float learning_rate = 0;
  bool anneal = false;
  float clip = 0;
  float entropy = 0;
  float kl_limit = 0;
  AdamSettings adam;

  [[nodiscard]] bool is_off_policy() const { return replays > 0; }
  [[nodiscard]] long batch() const { return static_cast<long>(worlds) * rollout; }
  [[nodiscard]] long iterations() const { return (decisions + batch() - 1) / batch(); }

  /// The learning rate, once this share of its annealing is done.
  [[nodiscard]] float rate(float progress) const {
    return learning_rate * (anneal ? 1 - progress : 1);
  }

  [[nodiscard]] bool has_budget() const { return step_budget > 0 || second_budget > 0; }

  /// Keeps a batch and a minibatch near their sizes, with the copies that a user's world has.
  void fit_to_copies(int copies);

  /// Throws InputError unless the sizes divide evenly.
  void check() const;
};

/// Trains a network by turns of acting and learning. A Run takes it from start to finish.
class Learner {
 public:
  Learner(Network& trained, const LearnerSettings& chosen)
      : network(trained), settings(chosen), adam(chosen.adam, trained.parameters().size()) {}
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;
  virtual ~Learner() = default;

  /// Restarts every environment from `random`. What follows then depends only on that and on what
  /// save() writes, which is why a checkpoint needs nothing else.
  virtual void start_worlds(Random random) = 0;

  /// Makes a batch of decisions, and learns. `progress` is for LearnerSettings::rate.
  virtual void iterate(float progress) = 0;

  /// The totals since the last call.
  virtual TrainingStatistics take_statistics() = 0;

  virtual void save(TensorFile& checkpoint) const;
  virtual void load(const TensorFile& checkpoint);

  /// The stage of a curriculum, from 0 to stages() − 1.
  virtual int& stage() { return stage_; }
  [[nodiscard]] virtual int stages() const { return 1; }

  Network& network;
  const LearnerSettings settings;
  Adam adam;
  InputScale scale;

 protected:
  /// A network's weights and its optimiser's moments, under names that start with `prefix`.
  static void save_network(const Network& saved, const Adam& optimiser, const std::string& prefix,
                           TensorFile& checkpoint);
  static void load_network(const TensorFile& checkpoint, const std::string& prefix, Network& loaded,
                           Adam& optimiser);

 private:
  int stage_ = 0;
};

}  // namespace genz
