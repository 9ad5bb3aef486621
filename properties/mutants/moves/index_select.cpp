#include <algorithm>

#include "properties/mutants/fault.hpp"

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

[[maybe_unused]] const bool planted =
    plant<IndexSelectSortedListTakenForRange, IndexSelectPacksIndicesAsSignedShorts>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
