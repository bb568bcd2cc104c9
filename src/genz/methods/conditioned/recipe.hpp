#pragma once

#include <map>

#include "genz/methods/common_recipe.hpp"

namespace genz {

/// How a task-conditioned method trains. conditioned.toml explains each setting.
struct ConditionedRecipe : CommonRecipe {
  int mixtures = 0;
  int width = 0;

  int task_reuse = 1;
  float curriculum_share = 0;
  long pretraining = 0;
  bool frozen = false;

  float violation_reward = 0;

  // The settings of one method alone, which its own preset explains.
  std::map<std::string, int> counts;
  std::map<std::string, float> numbers;
};

}  // namespace genz
