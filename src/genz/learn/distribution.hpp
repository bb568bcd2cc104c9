#pragma once

#include <cstdint>

#include "genz/core/columns.hpp"
#include "genz/core/random.hpp"

namespace genz {

/// Turns a network's first outputs into actions. Every table has a row a sample.
struct ActionDistribution {
  enum class Kind : std::uint8_t {
    categorical,       ///< an output a choice; the action is its index
    gaussian,          ///< the means, then the logarithms of the deviations
    bounded_gaussian,  ///< the paper's: mean tanh(·), deviation softplus(tanh(·)) + 0.001
  };

  Kind kind;
  int size;  ///< choices or controls

  /// DeepLTL's ε: one more output is the logit of jumping in the automaton in place of moving, and
  /// one more number of the action is 1 for a jump. The entropy is that of the move alone.
  bool can_jump = false;

  /// For a mixed action: a Gaussian's controls are followed by one of this many choices.
  int mixed_choices = 0;

  [[nodiscard]] int controls() const { return kind == Kind::categorical ? 0 : size; }
  [[nodiscard]] int choices() const { return kind == Kind::categorical ? size : mixed_choices; }
  [[nodiscard]] int parameters() const { return 2 * controls() + choices() + (can_jump ? 1 : 0); }
  [[nodiscard]] int action_size() const {
    return controls() + (choices() > 0 ? 1 : 0) + (can_jump ? 1 : 0);
  }

  /// The choice alone. Its columns follow those of the controls, among outputs and among actions.
  [[nodiscard]] ActionDistribution choice() const { return {Kind::categorical, choices()}; }

  /// Controls from −1 to 1, which are often at a bound, and any choice. `action` is one row.
  void draw_uniformly(Random& random, ColumnView action) const;

  void sample(ColumnView outputs, std::size_t count, Random& random, ColumnView actions) const;

  /// The most likely actions.
  void mode(ColumnView outputs, std::size_t count, ColumnView actions) const;

  void log_probability(ColumnView outputs, ColumnView actions, std::size_t count,
                       float* result) const;

  /// Writes the gradient of Σ slope·log π(action) − entropy_weight·Σ entropy with respect to the
  /// outputs, and returns Σ entropy. A Gaussian's entropy is the mean over its controls.
  float differentiate(ColumnView outputs, ColumnView actions, std::size_t count, const float* slope,
                      float entropy_weight, ColumnView gradient) const;

  /// The same for the controls alone, by the reparameterisation trick: `slopes` are those of a loss
  /// in controls that sample() has drawn, and each control's entropy weighs `entropy_weight`.
  void differentiate_draws(ColumnView outputs, ColumnView actions, std::size_t count,
                           ColumnView slopes, float entropy_weight, ColumnView gradient) const;
};

}  // namespace genz
