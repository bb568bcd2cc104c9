#pragma once

#include <span>

#include "genz/core/archive.hpp"
#include "genz/core/random.hpp"
#include "genz/env/drawing.hpp"
#include "genz/percept/percepts.hpp"

namespace genz {

/// Optional access to each environment's layout, for resetting it alone and for drawing it. Agents
/// must not use it.
class Layouts {
 public:
  /// Draws a new layout from `random`, which also decides whatever else is left to chance.
  virtual void reset(int env, Random random) = 0;

  /// Puts the agent back at the start of the same layout.
  virtual void restart(int env) = 0;

  /// The layout in a trace's JSON format, with the agent's current position as its start.
  [[nodiscard]] virtual std::string layout(int env) const = 0;

  /// Starts from such a layout. Throws InputError if the world could not have it.
  virtual void set_layout(int env, const std::string& layout) = 0;

  [[nodiscard]] virtual Drawing drawing(int env) const = 0;

  /// The agent's true state, in the drawing's coordinates.
  [[nodiscard]] virtual BodyState state(int env) const = 0;

  [[nodiscard]] virtual std::vector<Point> people(int /*env*/) const { return {}; }

  virtual void archive(Archive& archive) = 0;

 protected:
  ~Layouts() = default;
};

/// Copies of a world that step together. Each is called an environment, and named by its index.
class VectorEnv {
 public:
  virtual ~VectorEnv() = default;

  /// Starts an episode in every environment.
  virtual void reset_all(Random random);

  /// Takes one step in each active environment. `actions` has a row for every environment.
  virtual void step(ColumnView actions, std::span<const std::uint8_t> active) = 0;

  /// What the agents sense. The object lasts as long as this one, and is always up to date.
  [[nodiscard]] virtual const Percepts& percepts() const = 0;

  /// Null in a world that moves in lockstep, where the step after an ending is a reset.
  virtual Layouts* layouts() { return nullptr; }

  /// Lets step() use this many threads, or every core for 0, where a step is worth sharing out.
  virtual void use_threads(int /*threads*/) {}

  /// Lets step() be less exact where that is much quicker, as training can afford.
  virtual void use_quick_physics() {}

  /// How often in this episode a person has walked into the robot, which is no violation.
  [[nodiscard]] virtual int bumps(int /*env*/) const { return 0; }

  /// For training's rewards: 1 less the cosine of a robot's tilt from the way that it starts.
  [[nodiscard]] virtual float tilt(int /*env*/) const { return 0; }
};

}  // namespace genz
