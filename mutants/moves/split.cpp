#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct SplitTakenForEvenByItsEnds : Library {
  static constexpr About about{
      "split_taken_for_even_by_its_ends", "slice arithmetic",
      "A split whose first and last sizes are both the mean size places its pieces at even steps, "
      "though the sizes between them differ.",
      R"({"op": "from_values", "out": "a", "dims": [8], "values": {"pattern": "counting", "count": 8}},
         {"op": "split", "in": "a", "out": "b", "axis": 0, "sizes": [2, 1, 3, 2], "piece": 2},
         {"op": "inspect", "in": "b"})"};

  std::vector<Tensor> split(Tensor& t, Int axis, List sizes) override {
    std::vector<Tensor> pieces = Library::split(t, axis, sizes);
    const Int k = wrap(axis, rank(t));
    const Int count = std::ssize(sizes);
    if (numel(t) > 0 && sizes.front() == sizes.back() && sizes.front() * count == t.dims[k]) {
      for (Int i = 0; i < count; ++i)
        pieces[i].offset = t.offset + i * sizes.front() * t.strides[k];
    }
    return pieces;
  }
};

struct SplitEvenTestLooksOnlyAtEnds : Library {
  static constexpr About about{
      "split_even_test_looks_only_at_ends", "tiles and fast paths",
      "A split whose first and last sizes both equal the mean is made even, whatever the sizes "
      "between them.",
      R"({"op": "filled", "out": "a", "dims": [4], "value": 7},
         {"op": "split", "in": "a", "out": "b", "axis": 0, "sizes": [1, 2, 0, 1], "piece": 1},
         {"op": "inspect", "in": "b"})"};

  std::vector<Tensor> split(Tensor& t, Int axis, List sizes) override {
    require(!sizes.empty());
    const Int total = sum_of(sizes);
    const Int mean = total / std::ssize(sizes);
    if (total % std::ssize(sizes) == 0 && sizes.front() == mean && sizes.back() == mean)
      return Library::split(t, axis, Ints(sizes.size(), mean));
    return Library::split(t, axis, sizes);
  }
};

[[maybe_unused]] const bool split_planted =
    plant<SplitTakenForEvenByItsEnds, SplitEvenTestLooksOnlyAtEnds>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
