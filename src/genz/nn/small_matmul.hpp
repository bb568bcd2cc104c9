#pragma once

namespace genz {

/// result[rows × columns] = left[rows × depth] · right[depth × columns] + bias, in fp32.
///
/// It serves an agent's decisions, which are too few at a time for oneDNN: that spends as long on
/// each call as on the arithmetic, allocates, and compiles for one number of rows. Here each sum is
/// taken in order of depth, so a row's result does not depend on how many rows there are.
struct SmallMatMul {
  const float* left;
  const float* right;
  const float* bias;
  float* result;
  long rows;
  long depth;
  long columns;
  bool relu;
};

void multiply(const SmallMatMul& matmul);

}  // namespace genz
