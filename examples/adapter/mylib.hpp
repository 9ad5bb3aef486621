#pragma once

#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

/// The library under test: strided matrices.
namespace mylib {

class Matrix {
 public:
  Matrix(std::int64_t rows, std::int64_t columns, std::vector<float> cells)
      : rows_(rows), columns_(columns), row_stride_(columns), cells_(std::move(cells)) {
    std::int64_t count = 0;
    if (rows < 0 || columns < 0 || __builtin_mul_overflow(rows, columns, &count) ||
        count != std::ssize(cells_)) {
      throw std::invalid_argument("the shape does not fit the cells");
    }
  }

  std::int64_t rows() const { return rows_; }
  std::int64_t columns() const { return columns_; }

  float& at(std::int64_t row, std::int64_t column) {
    if (row < 0 || row >= rows_ || column < 0 || column >= columns_) throw std::out_of_range("at");
    return cells_[row * row_stride_ + column * column_stride_];
  }

  Matrix transposed() const {
    Matrix result = *this;
    std::swap(result.rows_, result.columns_);
    std::swap(result.row_stride_, result.column_stride_);
    return result;
  }

 private:
  std::int64_t rows_;
  std::int64_t columns_;
  std::int64_t row_stride_;
  std::int64_t column_stride_ = 1;
  std::vector<float> cells_;
};

}  // namespace mylib
