#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

/// A correct dense library that shares no code with ours. It has no views, no flat access and no
/// `values`, so the laws take their fallbacks.
struct DenseLibrary {
  using Int = std::int64_t;
  using List = std::span<const Int>;

  struct Tensor {
    std::vector<Int> dims;
    std::vector<float> cells;
  };

  Tensor from_values(List dims, std::span<const float> values) {
    require(count(dims) == std::ssize(values));
    return {{dims.begin(), dims.end()}, {values.begin(), values.end()}};
  }

  std::vector<Int> dims(const Tensor& t) { return t.dims; }
  float read(const Tensor& t, List at) { return t.cells[offset(t, at)]; }
  void write(Tensor& t, List at, float value) { t.cells[offset(t, at)] = value; }
  Tensor clone(Tensor& t) { return t; }

  void assign(Tensor& target, Tensor& source) {
    require(target.dims == source.dims);
    target.cells = source.cells;
  }

  Tensor reshape(Tensor& t, List dims) {
    std::vector<Int> target(dims.begin(), dims.end());
    if (const auto inferred = std::ranges::find(target, -1); inferred != target.end()) {
      *inferred = 1;
      require(count(target) != 0);
      *inferred = std::ssize(t.cells) / count(target);
    }
    return from_values(target, t.cells);
  }

  Tensor permute(Tensor& t, List axes) {
    require(axes.size() == t.dims.size());
    std::vector<Int> order;
    Tensor result{{}, t.cells};
    for (const Int axis : axes) {
      order.push_back(wrapped(axis, std::ssize(axes)));
      require(std::ranges::count(order, order.back()) == 1);
      result.dims.push_back(t.dims[order.back()]);
    }
    std::vector<Int> at(axes.size());
    for (Int i = 0; i < std::ssize(t.cells); ++i) {
      for (Int k = std::ssize(axes), rest = i; k-- > 0; rest /= result.dims[k])
        at[order[k]] = rest % result.dims[k];
      result.cells[i] = read(t, at);
    }
    return result;
  }

 private:
  static void require(bool holds) {
    if (!holds) throw std::invalid_argument("invalid request");
  }

  static Int count(List dims) {
    Int product = std::ranges::count(dims, 0) > 0 ? 0 : 1;
    for (const Int extent : dims)
      require(extent >= 0 && !__builtin_mul_overflow(product, extent, &product));
    return product;
  }

  static Int wrapped(Int position, Int count) {
    require(position >= -count && position < count);
    return position < 0 ? position + count : position;
  }

  static Int offset(const Tensor& t, List at) {
    require(at.size() == t.dims.size() && !t.cells.empty());
    Int index = 0;
    for (std::size_t k = 0; k < at.size(); ++k)
      index = index * t.dims[k] + wrapped(at[k], t.dims[k]);
    return index;
  }
};
