#include <algorithm>

#include "properties/mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct ScatterTakesBroadcastSourceForScalar : Library {
  static constexpr About about{
      "scatter_takes_broadcast_source_for_scalar", "strided taken for dense",
      "A source that is broadcast along its first and last axes is scattered as one value, though "
      "it varies along an axis between them.",
      R"({"op": "filled", "out": "a", "dims": [2, 2, 2], "value": 0},
         {"op": "from_values", "out": "b", "dims": [2, 1], "values": [1, 2]},
         {"op": "broadcast_to", "in": "b", "out": "c", "dims": [2, 2, 2]},
         {"op": "scatter", "in": "a", "from": "c", "out": "d", "axis": 2, "indices": [0, 1, 0, 1, 0, 1, 0, 1]},
         {"op": "inspect", "in": "d"})"};

  Tensor scatter(Tensor& t, Int axis, List indices, Tensor& source) override {
    const auto is_broadcast = [&](Int k) { return source.dims[k] > 1 && source.strides[k] == 0; };
    Tensor read = source;
    if (rank(source) > 0 && is_broadcast(0) && is_broadcast(rank(source) - 1))
      std::ranges::fill(read.strides, 0);
    return Library::scatter(t, axis, indices, read);
  }
};

struct ScatterBoundsCheckSkipsTail : Library {
  static constexpr About about{
      "scatter_bounds_check_skips_tail", "validation",
      "A scatter checks 16 indices at a time, and an index too large in the tail after the last "
      "whole block is clamped instead of refused.",
      R"({"op": "filled", "out": "a", "dims": [17, 1], "value": 0},
         {"op": "scatter", "in": "a", "from": "a", "out": "b", "axis": 1,
          "indices": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]})"};

  Tensor scatter(Tensor& t, Int axis, List indices, Tensor& source) override {
    if (indices.size() < 16) return Library::scatter(t, axis, indices, source);
    const Int last = t.dims[wrap(axis, rank(t))] - 1;
    Ints clamped(indices.begin(), indices.end());
    for (std::size_t i = clamped.size() / 16 * 16; i < clamped.size(); ++i)
      clamped[i] = std::min(clamped[i], last);
    return Library::scatter(t, axis, clamped, source);
  }
};

[[maybe_unused]] const bool planted =
    plant<ScatterTakesBroadcastSourceForScalar, ScatterBoundsCheckSkipsTail>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
