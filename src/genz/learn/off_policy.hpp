#pragma once

#include <memory>

#include "genz/learn/learner.hpp"

namespace genz {

/// Decisions to learn from, a row each. A value and a risk are both from 0 to 1:
///   value = reward + value_discount · next value,   risk = cost + risk_discount · next risk.
struct Transitions {
  enum Column : std::uint8_t { reward, cost, value_discount, risk_discount, first_action };

  Transitions(int rows, int observation_size, int action_size)
      : count(rows),
        observations(static_cast<std::size_t>(rows) * observation_size),
        next_observations(observations),
        columns(first_action + action_size, rows) {}

  int count;
  std::vector<float> observations;
  std::vector<float> next_observations;
  Columns columns;
};

/// What the off-policy learner needs from a method: a way to act, and a memory of it.
class Experience {
 public:
  virtual ~Experience() = default;

  virtual void start_worlds(Random random) = 0;

  /// Makes and remembers at least this many decisions, with the policy as it now is.
  virtual void collect(long decisions, const InputScale& scale, TrainingStatistics& statistics) = 0;

  /// Fills every row from memory, with unscaled observations. Shards may call it together.
  virtual void draw(int shard, Random& random, const InputScale& scale,
                    Transitions& batch) const = 0;

  virtual void save(TensorFile& checkpoint) const = 0;
  virtual void load(const TensorFile& checkpoint) = 0;
};

/// An actor-critic that learns from each decision many times, for simulators that are slow.
///
/// A critic learns the value Q_r and the risk Q_h of each action. It takes the controls as inputs,
/// and has outputs for each choice. The policy maximises Q_r − λ·Q_h and a little entropy, as soft
/// actor-critic does, and its own value and risk follow the critic's, for planners to read.
class OffPolicy final : public Learner {
 public:
  struct Goal {
    ActionDistribution distribution;  ///< of the network's first outputs; a value and a risk follow
    float discount;
    float multiplier;  ///< λ
  };

  /// A policy that `is_trained` already is left as it is until the critic has caught up.
  OffPolicy(Network& trained, Experience& experience, const Goal& goal,
            const LearnerSettings& chosen, int threads, Random random, bool is_trained);
  ~OffPolicy() override;

  void start_worlds(Random random) override;
  void iterate(float progress) override;
  TrainingStatistics take_statistics() override { return std::exchange(statistics_, {}); }
  void save(TensorFile& checkpoint) const override;
  void load(const TensorFile& checkpoint) override;

 private:
  class Shard;

  void update(float rate);

  Experience& experience_;
  Goal goal_;
  Network critic_;
  Network target_;  ///< a moving average of the critic, from which it bootstraps
  Adam critic_adam_;
  long head_start_;  ///< updates of the critic before the policy's first
  ThreadPool pool_;
  std::vector<std::unique_ptr<Shard>> shards_;
  std::vector<const float*> policy_gradients_;
  std::vector<const float*> critic_gradients_;
  TrainingStatistics statistics_;
};

}  // namespace genz
