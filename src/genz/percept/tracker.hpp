#pragma once

#include <span>

#include "genz/core/archive.hpp"
#include "genz/percept/percepts.hpp"

namespace genz {

/// Turns a stream of percepts into the agent's best estimates. Under a delay, those are of the step
/// when an action chosen now will take effect. Labels and places stay as they were sensed.
class Tracker {
 public:
  virtual ~Tracker() = default;

  /// The next percept of this environment starts an episode.
  virtual void reset(int env) = 0;

  /// Takes in the next step of each of `envs`.
  virtual void update(const Percepts& sensed, std::span<const int> envs) = 0;

  [[nodiscard]] virtual const Percepts& estimates() const = 0;
  virtual void archive(Archive& archive) = 0;
};

}  // namespace genz
