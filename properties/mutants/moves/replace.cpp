#include <algorithm>

#include "properties/mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct ReplaceSkipsSourceAtSameAddress : Library {
  static constexpr About about{
      "replace_skips_source_at_same_address", "aliasing",
      "A replace is skipped as a self-assignment when the source starts at the region's own first "
      "cell and has its shape, whatever its strides.",
      R"({"op": "from_values", "out": "a", "dims": [3], "values": [1, 2, 3]},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "stop": 2},
         {"op": "replace", "in": "a", "from": "b", "out": "c", "items": [{"step": 2}]},
         {"op": "inspect", "in": "c"})"};

  Tensor replace(Tensor& t, Items items, Tensor& source) override {
    const Selection region = selection(t, items);
    if (!region.axis && source.storage == t.storage && source.offset == region.view.offset &&
        source.dims == region.view.dims) {
      return Library::pointwise(t);
    }
    return Library::replace(t, items, source);
  }
};

struct ReplaceShuffledBlockWrittenInOrder : Library {
  static constexpr About about{
      "replace_shuffled_block_written_in_order", "permutation map",
      "A replace from a dense source through a list of 8 or more positions whose first and last "
      "bound a block without gaps writes the block in rising order.",
      R"({"op": "from_values", "out": "a", "dims": [8], "values": {"pattern": "counting", "count": 8}},
         {"op": "replace", "in": "a", "from": "a", "out": "b", "items": [{"indices": [0, 2, 1, 3, 4, 5, 6, 7]}]},
         {"op": "inspect", "in": "b"})"};

  Tensor replace(Tensor& t, Items items, Tensor& source) override {
    Tensor result = Library::replace(t, items, source);
    auto [view, axis, positions] = selection(result, items);
    const Int length = std::ssize(positions);
    if (length < 8 || !is_contiguous(source)) return result;
    const auto [least, most] = std::ranges::minmax(positions);
    if (positions.front() == least && positions.back() == most && most - least == length - 1)
      copy(Library::narrow(view, *axis, least, length), source);
    return result;
  }
};

[[maybe_unused]] const bool planted =
    plant<ReplaceSkipsSourceAtSameAddress, ReplaceShuffledBlockWrittenInOrder>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
