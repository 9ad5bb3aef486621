#include <algorithm>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct IndexSelectSortedListTakenForRange : Library {
  static constexpr About about{
      "index_select_sorted_list_taken_for_range", "tiles and fast paths",
      "A sorted list of 8 or more rows of a dense tensor is copied as one range if its ends are as "
      "far apart as a range's, though it repeats one row and skips another.",
      R"({"op": "from_values", "out": "a", "dims": [8], "values": {"pattern": "counting", "count": 8}},
         {"op": "index_select", "in": "a", "out": "b", "axis": 0, "indices": [0, 0, 2, 3, 4, 5, 6, 7]},
         {"op": "inspect", "in": "b"})"};

  Tensor index_select(Tensor& t, Int axis, List indices) override {
    Tensor result = Library::index_select(t, axis, indices);
    const Int length = std::ssize(indices);
    if (length >= 8 && wrap(axis, rank(t)) == 0 && is_contiguous(t) && indices.front() >= 0 &&
        std::ranges::is_sorted(indices) && indices.back() - indices.front() == length - 1) {
      copy(result, Library::narrow(t, 0, indices.front(), length));
    }
    return result;
  }
};

struct IndexSelectPacksIndicesAsSignedShorts : Library {
  static constexpr About about{
      "index_select_packs_indices_as_signed_shorts", "index width",
      "Indices into an axis whose extent fits 16 unsigned bits are packed into 16 signed bits, so "
      "those from 32,768 on count from the end.",
      R"({"op": "from_values", "out": "a", "dims": [32769], "values": {"pattern": "counting", "count": 32769}},
         {"op": "index_select", "in": "a", "out": "b", "axis": 0, "indices": [32768]},
         {"op": "inspect", "in": "b"})"};

  Tensor index_select(Tensor& t, Int axis, List indices) override {
    const Int extent = t.dims[wrap(axis, rank(t))];
    if (extent > UINT16_MAX) return Library::index_select(t, axis, indices);
    Ints packed;
    for (const Int entry : indices)
      packed.push_back(static_cast<std::int16_t>(wrap(entry, extent)));
    return Library::index_select(t, axis, packed);
  }
};

struct IndexSelectLongRowsLoseLastBlock : Library {
  static constexpr About about{
      "index_select_long_rows_lose_last_block", "tiles and fast paths",
      "Several dense rows of more than 2,048 cells, picked on an inner axis, are copied in blocks "
      "whose number is rounded down.",
      R"({"op": "filled", "out": "a", "dims": [1, 1, 2049], "value": 7},
         {"op": "index_select", "in": "a", "out": "b", "axis": 1, "indices": [0, 0]},
         {"op": "inspect", "in": "b"})"};

  Tensor index_select(Tensor& t, Int axis, List indices) override {
    constexpr Int block = 2048;
    Tensor result = Library::index_select(t, axis, indices);
    axis = wrap(axis, rank(t));
    const Int row = result.strides[axis];
    if (axis == 0 || indices.size() < 2 || row <= block || !is_contiguous(t)) return result;
    for (Int i = 0; i < numel(result); ++i) {
      if (i % row >= row / block * block) cell(result, i) = {};
    }
    return result;
  }
};

struct IndexSelectSortedRowsTakenForRange : Library {
  static constexpr About about{
      "index_select_sorted_rows_taken_for_range", "tiles and fast paths",
      "On the first axis of dense rows, a sorted list whose ends span its length is copied as one "
      "range, although it may repeat one row and skip another.",
      R"({"op": "from_values", "out": "a", "dims": [3, 2], "values": [1, 2, 3, 4, 5, 6]},
         {"op": "index_select", "in": "a", "out": "b", "axis": 0, "indices": [0, 0, 2]},
         {"op": "inspect", "in": "b"})"};

  Tensor index_select(Tensor& t, Int axis, List indices) override {
    Tensor result = Library::index_select(t, axis, indices);
    const Int length = std::ssize(indices);
    if (rank(t) >= 2 && wrap(axis, rank(t)) == 0 && is_contiguous(t) && length > 0 &&
        indices.front() >= 0 && std::ranges::is_sorted(indices) &&
        indices.back() - indices.front() + 1 == length) {
      copy(result, Library::narrow(t, 0, indices.front(), length));
    }
    return result;
  }
};

[[maybe_unused]] const bool index_select_planted =
    plant<IndexSelectSortedListTakenForRange, IndexSelectPacksIndicesAsSignedShorts,
          IndexSelectLongRowsLoseLastBlock, IndexSelectSortedRowsTakenForRange>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
