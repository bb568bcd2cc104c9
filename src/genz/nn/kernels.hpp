#pragma once

#include <span>

#include "genz/nn/matrix.hpp"

// The vector code that lies between the matrix products.
namespace genz {

void convert(std::span<const float> values, Precision precision, std::byte* result);

/// total += values, for `count` elements.
void accumulate(const std::byte* values, std::size_t count, Precision precision, std::byte* total);

/// Applies tanh or softplus in place. oneDNN's own take as long as the product that they follow.
void activate_smoothly(Activation activation, std::size_t rows, Matrix& sums);

/// Turns the gradient of a layer's activated `output` into that of its sums, in place, and writes
/// the gradient of its bias: the total of each column.
void differentiate_activation(Activation activation, const Matrix& output, std::size_t rows,
                              Matrix& gradient, float* bias_gradient);

/// Adds up `count` elements of each part from `start` on, in order, into the same elements of
/// `total`. Returns the sum of their squares.
float sum_parts(std::span<const float* const> parts, std::size_t start, std::size_t count,
                float* total);

struct AdamStep {
  float gradient_scale;
  float first_decay;
  float second_decay;
  float rate;               ///< the learning rate, over the first moment's bias correction
  float second_correction;  ///< one over the second moment's bias correction
  float epsilon;
};

void apply_adam(const AdamStep& step, std::span<const float> gradient, float* first_moment,
                float* second_moment, float* parameters);

}  // namespace genz
