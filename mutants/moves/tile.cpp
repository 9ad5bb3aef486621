#include <algorithm>
#include <bit>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct TileDoublingCapBreaksPeriod : Library {
  static constexpr About about{
      "tile_doubling_cap_breaks_period", "tiles and fast paths",
      "A tile along only the first axis doubles what it has written, in copies capped at 4,096 "
      "cells that need not hold a whole number of periods.",
      R"({"op": "from_values", "out": "a", "dims": [3], "values": [1, 2, 3]},
         {"op": "tile", "in": "a", "out": "b", "counts": [3414]},
         {"op": "inspect", "in": "b"})"};

  Tensor tile(Tensor& t, List counts) override {
    constexpr Int longest_copy = 4096;
    Tensor result = Library::tile(t, counts);
    const Int period = numel(t);
    const Int total = numel(result);
    if (rank(t) == 0 || total == 0 || period > longest_copy || total != period * counts[0])
      return result;
    for (Int done = period, length = 0; done < total; done += length) {
      length = std::min({done, total - done, longest_copy});
      std::copy_n(result.storage->begin(), length, result.storage->begin() + done);
    }
    return result;
  }
};

struct TileDoublingCopiesOneLeftover : Library {
  static constexpr About about{
      "tile_doubling_copies_one_leftover", "tiles and fast paths",
      "A tile of only the first axis, 8 times or more, doubles what it has written and then adds "
      "at most one more copy.",
      R"({"op": "filled", "out": "a", "dims": [1], "value": 7},
         {"op": "tile", "in": "a", "out": "b", "counts": [10]},
         {"op": "inspect", "in": "b"})"};

  Tensor tile(Tensor& t, List counts) override {
    Tensor result = Library::tile(t, counts);
    if (counts.empty() || counts[0] < 8 || !is_contiguous(t) ||
        std::ranges::any_of(counts.subspan(1), [](Int count) { return count != 1; })) {
      return result;
    }
    const auto doubled = static_cast<Int>(std::bit_floor(static_cast<std::uint64_t>(counts[0])));
    for (Int i = (doubled + 1) * numel(t); i < numel(result); ++i) cell(result, i) = {};
    return result;
  }
};

[[maybe_unused]] const bool tile_planted =
    plant<TileDoublingCapBreaksPeriod, TileDoublingCopiesOneLeftover>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
