#pragma once

#include <span>
#include <vector>

#include "genz/core/threads.hpp"
#include "genz/nn/network.hpp"

namespace genz {

struct AdamSettings {
  float first_decay = 0.9F;
  float second_decay = 0.999F;
  float epsilon = 1e-8F;
  float gradient_norm = 0.5F;  ///< a longer gradient is shortened to this
};

/// The Adam optimiser, with a limit on the gradient's norm.
struct Adam {
  Adam(const AdamSettings& chosen, std::size_t parameters);

  /// Descends the sum of `gradients`. They are added in order and in slices of fixed size, so the
  /// result does not depend on the number of threads. Throws if the sum is not finite.
  void step(Network& network, std::span<const float* const> gradients, float rate,
            ThreadPool& pool);

  AdamSettings settings;
  long steps = 0;
  AlignedVector<float> first_moment;
  AlignedVector<float> second_moment;

 private:
  AlignedVector<float> total_;
  std::vector<float> squares_;
};

}  // namespace genz
