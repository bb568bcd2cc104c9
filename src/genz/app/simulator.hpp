#pragma once

#include "genz/env/world.hpp"
#include "genz/observe/observer.hpp"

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

  /// Starts from a layout as a trace has it.
  void reset_to(int env, const std::string& layout);

  /// `actions` has a row for each environment. Controls are clipped to [−1, 1].
  void step(std::span<const float> actions, std::span<const std::uint8_t> mask);

  [[nodiscard]] int envs() const { return static_cast<int>(steps.size()); }

  /// Writes a row for every environment, as Gymnasium shows it.
  void observe(float* rows) const { observer->observe(percepts, percepts.every_env, rows); }

  void archive(Archive& archive) { archive(layouts, steps, streams_); }

  const std::shared_ptr<const World> world;
  const std::unique_ptr<VectorEnv> vector_env;
  Layouts& layouts;
  const Percepts& percepts;
  const std::unique_ptr<FullObserver> observer;
  std::vector<int> steps;  ///< of each environment's episode

 private:
  void check(std::span<const std::uint8_t> mask) const;

  std::vector<Random> streams_;
  Columns actions_;
};

}  // namespace genz
