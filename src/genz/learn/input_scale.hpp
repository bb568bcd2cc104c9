#pragma once

#include <span>
#include <vector>

#include "genz/learn/objective.hpp"
#include "genz/nn/network.hpp"

namespace genz {

/// Normalises the last features of each observation, whose units only the user knows, to about ±2.
/// It is fixed before training and folded into the first layer, so a policy takes raw observations.
struct InputScale {
  static constexpr int usual_envs = 64;

  /// For the last `count` features. It is the identity until measure() is called.
  explicit InputScale(int count = 0) : shift(count, 0), factor(count, 1) {}

  /// Watches `envs` environments that act at random.
  void measure(const Objective& objective, Random random, int envs = usual_envs);

  /// Sets it from a sample of observations.
  void fit(std::span<const float> rows, std::size_t row_size);

  void apply(std::span<float> rows, std::size_t row_size) const;

  /// The parameters with which `network` gives the same outputs for unscaled features.
  [[nodiscard]] std::vector<float> folded_into(const Network& network) const;

  /// The reverse: those with which a network for unscaled features gives the same for scaled ones.
  [[nodiscard]] std::vector<float> taken_out_of(const Network& network) const;

  // A feature becomes (feature − shift) · factor.
  std::vector<float> shift;
  std::vector<float> factor;
};

}  // namespace genz
