#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <tensorlaws/core/cells.hpp>
#include <tensorlaws/core/error.hpp>
#include <tensorlaws/core/f32.hpp>
#include <tensorlaws/core/limits.hpp>

namespace tensorlaws::reference {

/// A plain value: no operation changes its input, and no two tensors share anything.
struct Tensor {
  Ints dims;
  /// In row-major order.
  std::vector<F32> cells;
  /// What `observe` sees between the last cell and the capacity.
  F32 padding = {};
  /// What this tensor, and every tensor made from it, is held to.
  Limits limits = spec_limits;

  friend bool operator==(const Tensor&, const Tensor&) = default;
};

/// Every cell, and the padding, is `fill`.
Result<Tensor> filled(const Ints& dims, F32 fill, const Limits& limits = spec_limits);

/// The cells are `values`, in row-major order.
Result<Tensor> from_values(const Ints& dims, Cells values, const Limits& limits = spec_limits);

/// Cell `i` has the bits `i`. After any chain of operations, each cell names its source.
Result<Tensor> numbered(const Ints& dims, const Limits& limits = spec_limits);

/// Cell `index`, or nothing past the last.
std::optional<F32> checked_observe(const Tensor& t, std::uint32_t index);

/// The raw projection: `index` is taken modulo the capacity, and may land on the padding.
std::optional<F32> observe(const Tensor& t, std::uint32_t index);

/// One cell. A negative position counts from the end.
Result<F32> read(const Tensor& t, const Ints& coordinate);
Result<F32> read_flat(const Tensor& t, Int index);

/// `t` with one cell replaced.
[[nodiscard]] Result<Tensor> write(Tensor t, const Ints& coordinate, F32 value);
[[nodiscard]] Result<Tensor> write_flat(Tensor t, Int index, F32 value);

/// `target` with the cells of `source`, which has the same shape.
[[nodiscard]] Result<Tensor> assign(Tensor target, const Tensor& source);

}  // namespace tensorlaws::reference
