#pragma once

#include <span>
#include <vector>

#include "genz/learn/method.hpp"
#include "genz/nn/network.hpp"

namespace genz {

/// Brings the last readings of each row, whose units only the user knows, to about ±2. It is
/// fixed before training and ends up in the first layer, so a policy takes readings as they are.
struct InputScale {
  /// Measures the last `count` readings, while `lanes` lanes act at random.
  static InputScale measure(const Method& method, int lanes, int count, Random random);

  void apply(std::span<float> rows, std::size_t row_size) const;

  /// The parameters with which `network` gives the same outputs for unscaled readings.
  [[nodiscard]] std::vector<float> folded_into(const Network& network) const;

  // A reading becomes (reading − shift) · factor.
  std::vector<float> shift;
  std::vector<float> factor;
};

}  // namespace genz
