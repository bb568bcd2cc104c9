#pragma once

#include <map>

#include "genz/learn/ppo.hpp"

namespace genz {

/// How a task-conditioned method trains. conditioned.toml explains each setting.
struct ConditionedRecipe {
  PpoSettings ppo;
  bool bf16 = false;

  std::vector<int> trunk;
  int mixtures = 0;
  int width = 0;

  int hold = 1;
  int patience = 0;
  int layout_steps = 0;
  int task_reuse = 1;
  float curriculum_share = 0;
  long pretraining = 0;
  bool frozen = false;

  float discount = 0;
  float gae_lambda = 0;
  float value_weight = 0;
  float violation_reward = 0;

  // The settings of one method alone, which its own preset explains.
  std::map<std::string, int> counts;
  std::map<std::string, float> numbers;
};

}  // namespace genz
