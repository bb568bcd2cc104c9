#pragma once

#include "genz/env/world.hpp"
#include "genz/observe/observer.hpp"

namespace genz {

using Mask = std::span<const std::uint8_t>;

/// Copies of a world for an outside learner, which sees every proposition and sets no subgoal.
/// It checks all that it is given. A mask has an entry for each environment.
class Simulator {
 public:
  Simulator(std::shared_ptr<const World> simulated, int envs);

  /// Restarts the stream from which an environment draws its layouts.
  void seed(int env, std::uint64_t seed);

  /// Gives an environment an evaluation's layouts: every envs()-th episode, from `episode` on.
  void seed_as_evaluation(int env, std::uint64_t seed, long episode);

  /// Gives the masked environments their next layouts.
  void reset(Mask mask);
  void reset(int env);

  /// Starts the same layout again, unless it has served for this many steps or is an evaluation's.
  void reuse_or_reset(int env, int layout_steps);

  /// Starts from a layout in a trace's JSON format.
  void reset_to(int env, const std::string& layout);

  /// `actions` has a row for each environment. Controls are clipped to [−1, 1].
  void step(std::span<const float> actions, Mask mask);

  /// The same actions, checked and clipped, by columns.
  ColumnView admit(std::span<const float> actions);

  /// The masked environments. The span lasts until the next call.
  std::span<const int> listed(Mask mask);

  [[nodiscard]] int envs() const { return static_cast<int>(steps.size()); }

  void archive(Archive& archive) { archive(layouts, steps, task_streams, sources_); }

  const std::shared_ptr<const World> world;
  const std::unique_ptr<VectorEnv> vector_env;
  Layouts& layouts;
  const Percepts& percepts;
  const std::unique_ptr<FullObserver> observer;  ///< as Gymnasium shows it
  std::vector<int> steps;                        ///< of each environment's episode

  /// A random stream for each environment's task, renewed at every reset.
  std::vector<Random> task_streams;

 private:
  /// Where an environment's layouts come from.
  struct Source {
    Random stream;
    std::uint64_t seed = 0;
    std::optional<long> episode;  ///< of an evaluation with that seed, in place of the stream
    long served = 0;              ///< steps on the present layout, in earlier episodes
  };

  std::vector<Source> sources_;
  std::vector<int> listed_;
  Columns actions_;
};

}  // namespace genz
