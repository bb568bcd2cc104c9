#pragma once

#include "genz/env/world.hpp"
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

  /// Throws InputError if a user's world could not be stepped with these sizes.
  void check_copies(const World& world) const {
    if (world.moves_in_lockstep() && learner.worlds != world.copies)
      throw InputError("{} has {} copies, so it needs worlds = {}", world.name, world.copies,
                       world.copies);
    if (world.moves_in_lockstep() && !learner.is_off_policy() && (learner.shards != 1 || hold > 1))
      throw InputError("the copies of {} step together, so PPO needs shards = 1 and hold = 1",
                       world.name);
  }
};

}  // namespace genz
