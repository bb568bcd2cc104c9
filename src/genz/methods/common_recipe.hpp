#pragma once

#include "genz/learn/learner.hpp"
#include "genz/nn/matmul.hpp"

namespace genz {

/// The settings that every method has. presets/default.toml explains them.
struct CommonRecipe {
  LearnerSettings learner;
  bool bf16 = false;
  std::vector<int> trunk;

  int hold = 0;
  int patience = 0;
  int layout_steps = 0;

  float discount = 0;
  float gae_lambda = 0;
  float value_weight = 0;

  [[nodiscard]] Precision precision() const { return bf16 ? fastest_precision() : Precision::fp32; }
};

}  // namespace genz
