#pragma once

#include "genz/learn/run.hpp"
#include "genz/methods/policy.hpp"

namespace genz {

/// What to train.
struct Training {
  const World& world;
  std::string preset = "default";       ///< a built-in name or a file
  std::vector<std::string> overrides;   ///< each KEY=VALUE
  std::shared_ptr<const Policy> start;  ///< whose weights it starts from, if not from random ones
};

/// A learning method: how it is configured, trained and loaded.
class Method {
 public:
  Method(std::string short_name, std::string full_name)
      : name(std::move(short_name)), title(std::move(full_name)) {}
  virtual ~Method() = default;

  /// Every setting, as a preset file. Throws InputError if the training could not start.
  [[nodiscard]] virtual std::string recipe(const Training& training) const = 0;

  /// Trains a policy from nothing, or on from the checkpoint in the options' folder.
  virtual std::shared_ptr<const Policy> train(const Training& training,
                                              const TrainOptions& options) const = 0;

  [[nodiscard]] virtual std::shared_ptr<const Policy> read(const TensorFile& file) const = 0;

  /// The training that is run automatically for a world that has no policy yet.
  [[nodiscard]] virtual Training first_use(const World& world) const { return {world}; }

  /// The same, starting from a bundled policy that has fallen short there.
  [[nodiscard]] virtual Training further(const World& world,
                                         const std::shared_ptr<const Policy>& /*start*/) const {
    return first_use(world);
  }

  /// Whether its agents take a choice of planner.
  [[nodiscard]] virtual bool has_planners() const { return false; }

  const std::string name;   ///< for --method
  const std::string title;  ///< for people
};

std::vector<std::string> method_names();

/// Throws InputError if there is none of this name.
const Method& find_method(std::string_view name);

}  // namespace genz
