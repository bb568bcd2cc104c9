#pragma once

#include "genz/learn/off_policy.hpp"
#include "genz/methods/genz/explorer.hpp"

namespace genz {

/// GenZ-LTL's training task for the off-policy learner.
///
/// Labels decide every reward, so each remembered decision is judged afresh against a random
/// subgoal whenever it is drawn. One visit to a rare label thus teaches how to reach it and how to
/// avoid it, and a goal is learned with no hazards while it is still too hard among them.
class SubgoalReplay final : public Experience {
 public:
  /// All three must outlive it.
  SubgoalReplay(const World& world, const Recipe& recipe, const GenzPolicy& policy);

  /// Starts the memory with random decisions, and fits `scale` to them.
  void warm_up(Random random, InputScale& scale);

  void start_worlds(Random random) override;
  void collect(long decisions, const InputScale& scale, TrainingStatistics& statistics) override;
  void draw(int shard, Random& random, const InputScale& scale, Transitions& batch) const override;
  void save(TensorFile& checkpoint) const override { buffer_.save(checkpoint); }
  void load(const TensorFile& checkpoint) override { buffer_.load(checkpoint); }

  [[nodiscard]] const LabelSet& final_labels() const { return buffer_.final_labels(); }

  [[nodiscard]] LabelModel fit_model() const;

 private:
  /// Fits the model anew, for the explorer and the subgoals.
  void update_model();

  /// A state to learn from, and the subgoal to judge its decision against.
  std::pair<int, Subgoal> draw_state(Random& random) const;

  /// The steps from a state until the critic takes over, and the state that they lead to.
  [[nodiscard]] std::pair<int, int> follow(int index, const Subgoal& subgoal) const;

  /// From 1 for a goal that has never been reached, down to 0.
  [[nodiscard]] float novelty(const LabelSet& goal) const;

  const World& world_;
  const Recipe& recipe_;
  const GenzPolicy& policy_;
  std::vector<std::unique_ptr<SubgoalObserver>> observers_;  ///< one for each shard
  LabelSets subgoals_;
  ReplayBuffer buffer_;
  std::optional<Explorer> explorer_;
  long decisions_to_update_ = 0;
};

}  // namespace genz
