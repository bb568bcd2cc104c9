#pragma once

#include <filesystem>
#include <string>

#include "genz/learn/distribution.hpp"
#include "genz/learn/losses.hpp"
#include "genz/methods/genz/recipe.hpp"
#include "genz/nn/network.hpp"

namespace genz {

/// A GenZ-LTL network with all that it takes to run it. The outputs are the action
/// distribution's parameters and then the three critics.
struct Policy {
  enum Critic : std::uint8_t {
    value,       ///< V_r, the discounted chance of reaching the subgoal
    risk,        ///< V_h, the discounted chance of a violation
    multiplier,  ///< λ
    critic_count
  };

  /// An untrained policy for a world, with all its weights zero.
  static Policy create(const World& world, const Recipe& recipe,
                       Precision precision = Precision::fp32);

  /// Reads a policy file. `name` is what errors call it.
  static Policy parse(std::string_view bytes, const std::string& name);

  /// Reads a policy file, or the one in a run's folder.
  static Policy load(const std::filesystem::path& path);

  [[nodiscard]] std::string serialize() const;

  /// Writes a .safetensors file, or else policy.safetensors in a folder, and gives its path.
  std::filesystem::path save(const std::filesystem::path& path, bool overwrite) const;

  /// Why the policy cannot run in `world` at all, or else empty.
  [[nodiscard]] std::string incompatibility(const World& world) const;

  /// How `world` differs from what the policy was trained for; empty when it fits.
  [[nodiscard]] std::string misfit(const World& world) const;

  [[nodiscard]] int column(Critic critic) const { return distribution.parameters() + critic; }
  [[nodiscard]] Link link(Critic critic) const;

  /// Turns the critics' outputs into estimates in place, each within its range.
  void read_critics(ColumnView outputs, std::size_t count) const;

  Network network;
  ActionDistribution distribution;
  Sensors sensors;
  OutputForm form;
  int hold;        ///< world steps for which an action is kept, unless the label changes
  float discount;  ///< for that many steps
  float multiplier_least;
  float multiplier_most;
  std::string world_name;
  Traits traits;
  std::string blueprint;  ///< of its world, if that has no file

  // For the record.
  std::string recipe;
  std::string seed;
};

}  // namespace genz
