#pragma once

#include "genz/app/gym/simulator.hpp"
#include "genz/logic/outcome.hpp"
#include "genz/methods/genz/recipe.hpp"

namespace genz {

/// What an outside learner is rewarded for, in each of a Simulator's environments.
class SimulatedTask {
 public:
  explicit SimulatedTask(std::shared_ptr<Simulator> stepped)
      : simulator(std::move(stepped)),
        rewards(simulator->envs()),
        costs(simulator->envs()),
        endings(simulator->envs()),
        outcomes(simulator->envs()) {}
  SimulatedTask(const SimulatedTask&) = delete;
  SimulatedTask& operator=(const SimulatedTask&) = delete;
  virtual ~SimulatedTask() = default;

  /// Starts an episode in environments that the simulator has just reset.
  void begin(Mask mask) {
    for (const int env : simulator->listed(mask)) {
      costs[env] = 0;
      start(env);
    }
  }

  /// Starts the next episode in environments whose last one has ended. `costs` is left as it is.
  void restart(Mask mask) {
    for (const int env : simulator->listed(mask)) start_next(env);
  }

  /// Environments outside the mask stay as they are, with no reward, cost or ending.
  void step(std::span<const float> actions, Mask mask) {
    std::ranges::fill(rewards, 0);
    std::ranges::fill(costs, 0);
    std::ranges::fill(endings, Ending::none);
    play(actions, mask);
  }

  /// The labels to reach and to avoid next.
  [[nodiscard]] virtual Subgoal subgoal(int env) const = 0;

  virtual void archive(Archive& archive) {
    archive(layout_steps, rewards, costs, endings, outcomes);
  }

  const std::shared_ptr<Simulator> simulator;

  /// A layout serves for this many steps, as in our own training. On a grid, drawing one can take
  /// longer than several episodes.
  int layout_steps = Recipe::load("default", *simulator->world).layout_steps;

  // Of the last step.
  std::vector<double> rewards;
  std::vector<double> costs;    ///< 1 for a violation
  std::vector<Ending> endings;  ///< none, terminated or truncated
  std::vector<Outcome> outcomes;

 protected:
  virtual void start_next(int env) {
    simulator->reuse_or_reset(env, layout_steps);
    start(env);
  }

 private:
  virtual void start(int env) = 0;
  virtual void play(std::span<const float> actions, Mask mask) = 0;
};

}  // namespace genz
