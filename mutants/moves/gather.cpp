#include <algorithm>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct GatherSamplesRowsForSharedIndex : Library {
  static constexpr About about{
      "gather_samples_rows_for_shared_index", "tiles and fast paths",
      "A gather along the last axis, with rows of 4 or more entries, uses the first row of indices "
      "for every row if the second and the last rows equal it.",
      R"({"op": "from_values", "out": "a", "dims": [4, 2], "values": {"pattern": "counting", "count": 8}},
         {"op": "gather", "in": "a", "out": "b", "axis": 1, "dims": [4, 4],
          "indices": [0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0]},
         {"op": "inspect", "in": "b"})"};

  Tensor gather(Tensor& t, Int axis, List dims, List indices) override {
    Tensor result = Library::gather(t, axis, dims, indices);
    const Int width = dims.back();
    if (wrap(axis, rank(t)) != rank(t) - 1 || width < 4 || std::ssize(indices) < 2 * width)
      return result;
    const List first_row = indices.first(width);
    const bool shared = std::ranges::equal(first_row, indices.subspan(width, width)) &&
                        std::ranges::equal(first_row, indices.last(width));
    return shared ? Library::index_select(t, axis, first_row) : result;
  }
};

struct GatherShuffleStaysInItsLane : Library {
  static constexpr About about{
      "gather_shuffle_stays_in_its_lane", "tiles and fast paths",
      "A gather of 8 cells from each dense row of 8 uses a shuffle that cannot cross between the "
      "two halves of the vector.",
      R"({"op": "from_values", "out": "a", "dims": [8], "values": {"pattern": "counting", "count": 8}},
         {"op": "gather", "in": "a", "out": "b", "axis": 0, "dims": [8], "indices": [4, 1, 2, 3, 4, 5, 6, 7]},
         {"op": "inspect", "in": "b"})"};

  Tensor gather(Tensor& t, Int axis, List dims, List indices) override {
    Tensor result = Library::gather(t, axis, dims, indices);
    if (wrap(axis, rank(t)) != rank(t) - 1 || t.dims.back() != 8 || dims.back() != 8 ||
        !is_contiguous(t)) {
      return result;
    }
    for (Int i = 0; i < std::ssize(indices); ++i)
      cell(result, i) = cell(t, t.offset + i / 4 * 4 + wrap(indices[i], 8) % 4);
    return result;
  }
};

struct GatherWholeRowsIgnoreInnerStride : Library {
  static constexpr About about{
      "gather_whole_rows_ignore_inner_stride", "strided taken for dense",
      "A gather on the first axis of a matrix at least 16 wide, whose index is the same along each "
      "row, copies whole rows as if their cells were adjacent.",
      R"({"op": "from_values", "out": "a", "dims": [16, 2], "values": {"pattern": "counting", "count": 32}},
         {"op": "transpose", "in": "a", "out": "b", "axes": [0, 1]},
         {"op": "gather", "in": "b", "out": "c", "axis": 0, "dims": [1, 16],
          "indices": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]},
         {"op": "inspect", "in": "c"})"};

  Tensor gather(Tensor& t, Int axis, List dims, List indices) override {
    Tensor result = Library::gather(t, axis, dims, indices);
    if (rank(t) != 2 || wrap(axis, 2) != 0 || dims[1] < 16) return result;
    for (Int i = 0; i < std::ssize(indices); ++i) {
      if (indices[i] != indices[i - i % dims[1]]) return result;
    }
    Tensor rows = t;
    rows.strides[1] = 1;
    return Library::gather(rows, axis, dims, indices);
  }
};

struct GatherShortIndexHeldInSixteenBits : Library {
  static constexpr About about{
      "gather_short_index_held_in_sixteen_bits", "index width",
      "A gather picks 16-bit positions by the size of its index, not by the extent that the "
      "entries point into.",
      R"({"op": "from_values", "out": "a", "dims": [65537], "values": {"pattern": "counting", "count": 65537}},
         {"op": "gather", "in": "a", "out": "b", "axis": 0, "dims": [1], "indices": [65536]},
         {"op": "inspect", "in": "b"})"};

  Tensor gather(Tensor& t, Int axis, List dims, List indices) override {
    if (indices.size() > UINT16_MAX) return Library::gather(t, axis, dims, indices);
    const Int extent = t.dims[wrap(axis, rank(t))];
    Ints positions;
    for (const Int entry : indices)
      positions.push_back(static_cast<std::uint16_t>(wrap(entry, extent)));
    return Library::gather(t, axis, dims, positions);
  }
};

[[maybe_unused]] const bool gather_planted =
    plant<GatherSamplesRowsForSharedIndex, GatherShuffleStaysInItsLane,
          GatherWholeRowsIgnoreInnerStride, GatherShortIndexHeldInSixteenBits>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
