#include <algorithm>

#include "properties/mutants/fault.hpp"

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

[[maybe_unused]] const bool planted =
    plant<GatherSamplesRowsForSharedIndex, GatherShuffleStaysInItsLane>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
