#include <tensorlaws/gtest.hpp>

#include "mylib.hpp"

struct MyAdapter {
  using Tensor = mylib::Matrix;
  using Ints = std::span<const std::int64_t>;

  // These two are required, and so is one of `read` and `values`.
  Tensor from_values(Ints dims, std::span<const float> values) {
    return {dims[0], dims[1], {values.begin(), values.end()}};
  }
  std::vector<std::int64_t> dims(const Tensor& t) { return {t.rows(), t.columns()}; }
  float read(Tensor& t, Ints at) { return cell(t, at); }

  // Each further function brings its laws.
  void write(Tensor& t, Ints at, float value) { cell(t, at) = value; }
  Tensor clone(Tensor& t) { return t; }
  Tensor transpose(Tensor& t, std::int64_t a, std::int64_t b) {
    if (a > 1 || b > 1) throw tensorlaws::Unsupported{"transposed() takes no axes"};
    return a == b ? t : t.transposed();
  }

  static tensorlaws::Profile profile() {
    return {.min_rank = 2, .max_rank = 2, .negative_positions = false};
  }

  static float& cell(Tensor& t, Ints at) {
    if (at.size() != 2) throw tensorlaws::Unsupported{"at() takes two indices"};
    return t.at(at[0], at[1]);
  }
};

TENSORLAWS_SUITE(MyLibrary, MyAdapter);
