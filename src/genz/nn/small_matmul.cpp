#include "genz/nn/small_matmul.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "genz/nn/small_matmul.cpp"
#include <hwy/foreach_target.h>

#include "genz/core/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace genz::HWY_NAMESPACE {

/// A tile of sums fills half the vector registers, which is enough to keep the multipliers busy.
constexpr int widest_tile = HWY_MAX_BYTES >= 64 ? 4 : 2;

/// Fills in a tile of `Rows` rows by `Pieces` vectors, whose sums stay in registers throughout.
template <int Rows, int Pieces, bool Full>
HWY_INLINE void multiply_tile(const SmallMatMul& matmul, long first_row, Piece<float, Full> first) {
  const auto [all_left, right, bias, all_results, rows, depth, columns, relu] = matmul;
  const float* left = all_left + first_row * depth;
  const auto offset = [=](int piece) { return piece * first.count; };

  Vector sums[Rows * Pieces];
  HWY_UNROLL(16) for (Vector& sum : sums) sum = all(0);
  for (long index = 0; index < depth; ++index) {
    HWY_UNROLL(16) for (int cell = 0; cell < Rows * Pieces; ++cell) {
      const Vector weights = first.load(right + index * columns + offset(cell % Pieces));
      sums[cell] = hn::MulAdd(all(left[cell / Pieces * depth + index]), weights, sums[cell]);
    }
  }
  HWY_UNROLL(16) for (int cell = 0; cell < Rows * Pieces; ++cell) {
    const Vector sum = sums[cell] + first.load(bias + offset(cell % Pieces));
    first.store(relu ? hn::Max(sum, all(0)) : sum,
                all_results + (first_row + cell / Pieces) * columns + offset(cell % Pieces));
  }
}

/// Goes down some columns from `row` on, in tiles that get lower as the rows run out.
template <int Rows, int Pieces, bool Full>
HWY_INLINE void multiply_panel(const SmallMatMul& matmul, long row, Piece<float, Full> first) {
  for (; row + Rows <= matmul.rows; row += Rows) multiply_tile<Rows, Pieces>(matmul, row, first);
  if constexpr (Rows > 1) multiply_panel<Rows / 2, Pieces>(matmul, row, first);
}

/// Goes across from `column` on, in panels that get narrower as the columns run out.
template <int Pieces>
void multiply_from(const SmallMatMul& matmul, std::size_t column) {
  constexpr int rows = Pieces == 1 ? 8 : 4;
  constexpr std::size_t lanes = hn::MaxLanes(Floats());
  const std::size_t end = matmul.columns;
  for (; column + Pieces * lanes <= end; column += Pieces * lanes)
    multiply_panel<rows, Pieces>(matmul, 0, Piece<float, true>{column, lanes});
  if constexpr (Pieces > 1) {
    multiply_from<Pieces / 2>(matmul, column);
  } else if (column < end) {
    multiply_panel<rows, 1>(matmul, 0, Piece<float, false>{column, end - column});
  }
}

void multiply_small(const SmallMatMul& matmul) {
  multiply_from<widest_tile>(matmul, 0);
}

}  // namespace genz::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace genz {

HWY_EXPORT(multiply_small);
void multiply(const SmallMatMul& matmul) {
  HWY_DYNAMIC_DISPATCH(multiply_small)(matmul);
}

}  // namespace genz
#endif
