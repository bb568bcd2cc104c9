#pragma once

#include <memory>

#include "genz/core/random.hpp"
#include "genz/learn/distribution.hpp"
#include "genz/learn/life_table.hpp"
#include "genz/learn/rollout.hpp"
#include "genz/learn/task_encoder.hpp"

// What the PPO loop needs from a method.
namespace genz {

/// Running totals, from which training reports its progress.
struct TrainingStatistics {
  // From Tasks.
  double world_steps = 0;
  LifeTable attempts;
  double finished = 0;  ///< attempts that were seen to their end, by which curricula judge
  double successes = 0;
  double success_steps = 0;
  double unfound_goals = 0;  ///< above 0 if some proposition has never been true
  // From Objective::estimate, once for each rollout.
  double rollouts = 0;
  double explained_variance = 0;
  double multiplier = 0;
  // From the update, once for each use of a sample.
  double samples = 0;
  double divergence = 0;
  double clipped = 0;
  double entropy = 0;

  /// Counts one decision of an attempt, which has now taken `steps` of the world.
  void record(int age, LifeTable::Event event, int steps) {
    attempts.record(age, event);
    if (event == LifeTable::Event::none) return;
    ++finished;
    if (event != LifeTable::Event::success) return;
    ++successes;
    success_steps += steps;
  }

  TrainingStatistics& operator+=(const TrainingStatistics& other) {
    for (const auto field : {&TrainingStatistics::world_steps, &TrainingStatistics::finished,
                             &TrainingStatistics::successes, &TrainingStatistics::success_steps,
                             &TrainingStatistics::rollouts, &TrainingStatistics::explained_variance,
                             &TrainingStatistics::multiplier, &TrainingStatistics::samples,
                             &TrainingStatistics::divergence, &TrainingStatistics::clipped,
                             &TrainingStatistics::entropy, &TrainingStatistics::unfound_goals}) {
      this->*field += other.*field;
    }
    attempts += other.attempts;
    return *this;
  }
};

/// Environments of a world, each with a training task that is replaced when it ends.
class Tasks {
 public:
  virtual ~Tasks() = default;

  /// Writes an observation for every environment.
  virtual void observe(float* rows) = 0;

  /// Acts, and fills in the reward, cost, discount and ending of one step of the rollout. For each
  /// environment that is truncated, in order, it writes the final observation to `last_rows`.
  virtual void step(ColumnView actions, Rollout& rollout, int step, float* last_rows,
                    TrainingStatistics& statistics) = 0;

  /// Null where the observation itself is the network's input.
  virtual TaskEncoder* task_encoder() { return nullptr; }

  // For the task encoder: each environment's task, and that of each row that the last step() wrote.
  std::vector<int> handles;
  std::vector<int> last_handles;
};

class Objective {
 public:
  virtual ~Objective() = default;

  [[nodiscard]] virtual ActionDistribution distribution() const = 0;

  /// The width of a row of Tasks::observe.
  [[nodiscard]] virtual int observation_size() const = 0;

  /// How many columns of its own the method keeps with each sample.
  [[nodiscard]] virtual int own_columns() const = 0;

  [[nodiscard]] virtual std::unique_ptr<Tasks> tasks(int envs, Random random) const = 0;

  /// Fills in the samples' advantage, penalty and own columns. It may overwrite the outputs.
  virtual void estimate(Rollout& rollout, TrainingStatistics& statistics) const = 0;

  /// Writes the gradient of the method's own losses, each sample weighing `weight`, for the
  /// outputs that follow the distribution's. `ratio` is the new policy's over the old.
  virtual void differentiate(ColumnView outputs, ColumnView samples, const float* ratio,
                             std::size_t count, float weight, ColumnView gradient) const = 0;

  /// Sees each rollout's tasks and the share of the run that is done, and may move `stage` on.
  virtual void review(const TrainingStatistics& /*statistics*/, float /*progress*/) {}

  [[nodiscard]] virtual int stages() const { return 1; }

  int stage = 0;  ///< of a curriculum; checkpoints keep it
};

}  // namespace genz
