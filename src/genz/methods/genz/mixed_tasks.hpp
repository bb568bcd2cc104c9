#pragma once

#include "genz/methods/genz/subgoal_tasks.hpp"

namespace genz {

/// SubgoalTasks in small groups of environments, each with a world or a kind of guidance of its
/// own.
class MixedTasks final : public Tasks {
 public:
  MixedTasks(const World& world, const Recipe& recipe, int envs, Random random);

  void observe(float* rows) override;
  void step(ColumnView actions, Rollout& rollout, int step, float* last_rows,
            TrainingStatistics& statistics) override;

 private:
  struct Group {
    int first_env;
    std::shared_ptr<const World> generated;
    std::unique_ptr<SubgoalTasks> tasks;
  };

  int envs_;
  std::vector<Group> groups_;
};

}  // namespace genz
