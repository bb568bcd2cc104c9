#pragma once

#include "genz/world/world.hpp"

namespace genz {

/// Copies of a world for an outside learner, which sees every proposition and sets no subgoal.
/// It checks all that it is given. A mask has an entry for each environment.
class Simulator {
 public:
  Simulator(std::shared_ptr<const World> simulated, int envs);

  /// Restarts the stream from which an environment draws its layouts.
  void seed(int env, std::uint64_t seed);

  /// Gives the masked environments their next layouts.
  void reset(std::span<const std::uint8_t> mask);

  void reset_to(int env, const Scene& scene, const State& state);

  /// `actions` has a row for each environment. Controls are clipped to [−1, 1].
  void step(std::span<const float> actions, std::span<const std::uint8_t> mask);

  [[nodiscard]] int envs() const { return static_cast<int>(steps.size()); }

  const std::shared_ptr<const World> world;
  const std::unique_ptr<VectorEnv> batch;
  std::vector<int> steps;  ///< of each environment's episode

 private:
  void check(std::span<const std::uint8_t> mask) const;

  std::vector<Random> streams_;
  Columns actions_;
};

}  // namespace genz
