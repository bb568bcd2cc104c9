#pragma once

#include "genz/world/world.hpp"

namespace genz {

/// Plays a decision in training: each action is kept for `hold` steps, or until its label changes.
class Holder {
 public:
  /// `discount` is for a whole hold.
  Holder(VectorEnv& batch, int action_size, int hold, float discount);

  /// `answers` are the policy's, a row for each of `envs`. The other environments stay as they are.
  void play(std::span<const int> envs, ColumnView answers);

  /// How long an environment's last action was held.
  [[nodiscard]] int steps(int env) const { return held_steps_[env]; }

  [[nodiscard]] float discount(int steps) const { return discounts_[steps]; }

 private:
  VectorEnv& batch_;
  std::vector<float> discounts_;
  Columns commands_;
  std::vector<Label> first_labels_;
  std::vector<std::uint8_t> holding_;
  std::vector<std::uint8_t> held_steps_;
};

}  // namespace genz
