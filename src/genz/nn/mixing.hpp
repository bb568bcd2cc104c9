#pragma once

#include <span>

#include "genz/nn/matrix.hpp"

namespace genz {

/// The layer that joins a sample's observation to its task's code.
///
///     input:     a channel of `cells` for each proposition | own features
///     code:      the task vector | for each mixture, a weight for each proposition
///     result:    the task vector | each mixture of the channels | own features
///
/// With no mixtures, the channels themselves take their place.
struct Mixing {
  int propositions;
  int cells;
  int own;
  int task_size;
  int mixtures;

  [[nodiscard]] int observation_size() const { return propositions * cells + own; }
  [[nodiscard]] int code_size() const { return task_size + mixtures * propositions; }
  [[nodiscard]] int result_size() const {
    return task_size + (mixtures > 0 ? mixtures : propositions) * cells + own;
  }
};

/// Sample i has the row code_rows[i] of `codes`. Observations and results are in `precision`.
void mix(const Mixing& mixing, Precision precision, const std::byte* observations,
         const float* codes, std::span<const int> code_rows, std::byte* results);

/// Adds to the gradient of the codes, given that of the results.
void differentiate_mixing(const Mixing& mixing, Precision precision, const std::byte* observations,
                          const std::byte* gradient, std::span<const int> code_rows,
                          float* code_gradient);

}  // namespace genz
