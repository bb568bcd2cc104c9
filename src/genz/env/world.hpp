#pragma once

#include <map>
#include <memory>
#include <string>

#include "genz/env/vector_env.hpp"
#include "genz/percept/world_spec.hpp"

namespace genz {

/// The facts about a world on which a policy's skill depends. A policy fits a world when they
/// match. Names and the number of propositions are not among them.
using Traits = std::map<std::string, std::string>;

/// A world file and all that it includes, by their paths from a folder that holds them all.
struct WorldFiles {
  std::string main;  ///< empty for a world that has no file
  std::map<std::string, std::string> contents;
};

/// What MuJoCo steps in a world.
enum class Robot : std::uint8_t { none, plain, legged };

/// A world's fixed description, and the way to simulate it. Threads share it.
class World : public WorldSpec {
 public:
  virtual ~World() = default;

  /// The world must outlive it. Accelerations can be costly, so a robot may leave them at 0 unless
  /// they are asked for.
  [[nodiscard]] virtual std::unique_ptr<VectorEnv> make_env(int count,
                                                            bool with_accelerations) const = 0;

  /// The files that it was read from, besides the one that it is named for.
  [[nodiscard]] virtual std::vector<std::string> included_files() const { return files; }

  /// True of a user's own world: exactly `copies` environments that reset together, and no layouts.
  [[nodiscard]] bool moves_in_lockstep() const { return copies > 0; }

  [[nodiscard]] bool is_slow() const { return robot_kind != Robot::none; }

  std::string content;  ///< a fingerprint of what its files say
  Traits traits;
  std::vector<std::string> notes;  ///< for its author: what it allows, but was surely not meant
  int copies = 0;
  Robot robot_kind = Robot::none;

  // What it was read from: a text and the folder of its file, or else the files of a policy.
  std::string text;
  std::string folder;
  std::vector<std::string> files;  ///< that the text names
  WorldFiles packed;

  /// For a user's own world: a JSON description that rebuilds it, without its simulation.
  std::string blueprint;
};

}  // namespace genz
