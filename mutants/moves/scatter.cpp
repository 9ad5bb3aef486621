#include <algorithm>

#include "mutants/fault.hpp"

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

struct ScatterFoldsPermutedTrailingAxes : Library {
  static constexpr About about{
      "scatter_folds_permuted_trailing_axes", "permutation map",
      "A scatter folds the source's axes behind its axis into one, and reads a source whose last "
      "two were transposed in storage order.",
      R"({"op": "from_values", "out": "a", "dims": [1, 2, 2], "values": [1, 2, 3, 4]},
         {"op": "transpose", "in": "a", "out": "b", "axes": [1, 2]},
         {"op": "scatter", "in": "a", "from": "b", "out": "c", "axis": 0, "indices": [0, 0, 0, 0]},
         {"op": "inspect", "in": "c"})"};

  Tensor scatter(Tensor& t, Int axis, List indices, Tensor& source) override {
    const bool folds =
        wrap(axis, rank(t)) + 2 < rank(source) && is_contiguous(Library::transpose(source, -1, -2));
    Tensor folded = folds ? as_dense(source, source.dims) : source;
    return Library::scatter(t, axis, indices, folded);
  }
};

struct ScatterChecksOnlyTheFlatPlace : Library {
  static constexpr About about{
      "scatter_checks_only_the_flat_place", "validation",
      "A scatter on the last axis checks a large entry only against the whole buffer, so one past "
      "the end of a row lands in a later row.",
      R"({"op": "filled", "out": "a", "dims": [2, 2], "value": 0},
         {"op": "filled", "out": "b", "dims": [2, 1], "value": 7},
         {"op": "scatter", "in": "a", "from": "b", "out": "c", "axis": 1, "indices": [2, 1]})"};

  Tensor scatter(Tensor& t, Int axis, List indices, Tensor& source) override {
    if (wrap(axis, rank(t)) != rank(t) - 1 || numel(t) == 0)
      return Library::scatter(t, axis, indices, source);
    const Int width = t.dims.back();
    Tensor result = Library::scatter(t, axis, Ints(indices.size(), 0), source);
    copy(result, t);
    const std::vector<F32> updates = values(source);
    for (Int i = 0; i < std::ssize(indices); ++i) {
      const Int row_start = i / source.dims.back() * width;
      require(indices[i] < numel(t) - row_start);
      cell(result, row_start + (indices[i] < 0 ? wrap(indices[i], width) : indices[i])) =
          updates[i];
    }
    return result;
  }
};

[[maybe_unused]] const bool scatter_planted =
    plant<ScatterTakesBroadcastSourceForScalar, ScatterBoundsCheckSkipsTail,
          ScatterFoldsPermutedTrailingAxes, ScatterChecksOnlyTheFlatPlace>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
