#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>

namespace genz {

template <class Element>
using AlignedVector = hwy::AlignedVector<Element>;

/// A view of a table that is stored column by column, so that vector code runs along samples.
struct ColumnView {
  float* data = nullptr;
  std::size_t stride = 0;

  float* operator[](int column) const { return data + column * stride; }

  /// The same table from the sample `row` on.
  [[nodiscard]] ColumnView from_row(std::size_t row) const { return {data + row, stride}; }

  /// The same table from `column` on.
  [[nodiscard]] ColumnView from_column(int column) const { return {(*this)[column], stride}; }
};

/// A table of floats that is stored column by column.
class Columns : public ColumnView {
 public:
  // The padding keeps columns of a power-of-two length out of each other's cache sets.
  Columns(int columns, std::size_t rows) : columns_(columns), storage_(columns * (rows + 16)) {
    data = storage_.data();
    stride = rows + 16;
  }
  Columns(const Columns&) = delete;
  Columns& operator=(const Columns&) = delete;

  [[nodiscard]] int columns() const { return columns_; }

  void archive(auto& archive) { archive(storage_); }

 private:
  int columns_;
  AlignedVector<float> storage_;
};

}  // namespace genz
