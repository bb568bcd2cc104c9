#pragma once

#include <memory>

#include "genz/nn/matrix.hpp"

namespace genz {

/// bf16 where the CPU multiplies it natively, and fp32 elsewhere.
Precision fastest_precision();

/// result[rows × columns] = left[rows × depth] · right[depth × columns] + bias.
struct MatMulShape {
  long rows = 0;
  long depth = 0;
  long columns = 0;
  Precision operands = Precision::fp32;
  Precision result = Precision::fp32;
  bool left_transposed = false;   ///< left is stored as [depth × rows]
  bool right_transposed = false;  ///< right is stored as [columns × depth]
  bool bias = false;
  bool accumulate = false;  ///< adds to the result in place of overwriting it
  bool relu = false;
};

/// One fp32 product with no bias, for shapes that change from call to call.
void multiply(const MatMulShape& shape, const float* left, const float* right, float* result);

/// A matrix product of a fixed shape, compiled by oneDNN for this CPU. It runs on the calling
/// thread alone, and one thread at a time may call it.
class MatMul {
 public:
  MatMul();
  explicit MatMul(const MatMulShape& shape);
  MatMul(MatMul&&) noexcept;
  MatMul& operator=(MatMul&&) noexcept;
  ~MatMul();

  void operator()(const void* left, const void* right, void* result,
                  const float* bias = nullptr) const;

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace genz
