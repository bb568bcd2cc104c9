#pragma once

#include <hwy/base.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "genz/core/columns.hpp"

namespace genz {

enum class Precision : std::uint8_t { fp32, bf16 };
enum class Activation : std::uint8_t { none, relu, tanh, softplus };

constexpr std::size_t element_size(Precision precision) {
  return precision == Precision::fp32 ? 4 : 2;
}

/// Calls `body` with `bytes` as a pointer to elements of the given precision.
template <class Byte, class Body>
HWY_INLINE void as_elements(Precision precision, Byte* bytes, const Body& body) {
  constexpr bool constant = std::is_const_v<Byte>;
  using Full = std::conditional_t<constant, const float, float>;
  using Half = std::conditional_t<constant, const hwy::bfloat16_t, hwy::bfloat16_t>;
  precision == Precision::fp32 ? body(reinterpret_cast<Full*>(bytes))
                               : body(reinterpret_cast<Half*>(bytes));
}

/// A row-major matrix in the precision of the matrix products.
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns, Precision precision)
      : row_size_(columns * element_size(precision)),
        columns_(columns),
        precision_(precision),
        bytes_(rows * row_size_) {}

  [[nodiscard]] std::byte* row(std::size_t index = 0) { return bytes_.data() + index * row_size_; }
  [[nodiscard]] const std::byte* row(std::size_t index = 0) const {
    return bytes_.data() + index * row_size_;
  }

  [[nodiscard]] std::size_t row_size() const { return row_size_; }  ///< in bytes
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] Precision precision() const { return precision_; }

 private:
  std::size_t row_size_ = 0;
  std::size_t columns_ = 0;
  Precision precision_ = Precision::fp32;
  AlignedVector<std::byte> bytes_;
};

}  // namespace genz
