#pragma once

#include "genz/agent/action_repeat.hpp"
#include "genz/env/vector_env.hpp"
#include "genz/observe/observer.hpp"

namespace genz {

/// Plays one decision in training: each action is repeated for as long as an agent would keep it.
class RepeatedSteps {
 public:
  /// `discount` is for `repeat` steps. The observer decodes the policy's answers.
  RepeatedSteps(VectorEnv& simulator, const Observer& observer, int action_size, int repeat,
                float discount);

  /// `answers` have a row for each of `envs`. The other environments stay as they are.
  void play(std::span<const int> envs, ColumnView answers);

  /// If set, it is called in place of the simulator's own step().
  std::function<void(ColumnView actions, std::span<const std::uint8_t> active)> step_world;

  /// How long an environment's last action lasted.
  [[nodiscard]] int steps(int env) const { return repeat_.steps(env); }

  [[nodiscard]] float discount(int steps) const { return discounts_[steps]; }

 private:
  VectorEnv& simulator_;
  const Observer& observer_;
  ActionRepeat repeat_;
  std::vector<float> discounts_;
  Columns actions_;
  std::vector<std::uint8_t> active_;
};

}  // namespace genz
