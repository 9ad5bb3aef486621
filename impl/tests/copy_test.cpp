// The copy loop against a plain index loop, on every Highway target that this CPU has.

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <new>
#include <numeric>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <tensorlaws/impl/copy.hpp>

namespace tensorlaws::impl {
namespace {

using Index = std::int64_t;
using List = std::vector<Index>;

/// Zeroed cells between two pages that fault when touched. Untouched pages cost no memory.
class GuardedCells {
 public:
  explicit GuardedCells(Index count)
      : page_(static_cast<std::size_t>(sysconf(_SC_PAGESIZE))),
        bytes_((static_cast<std::size_t>(count) * sizeof(F32) + page_ - 1) / page_ * page_),
        mapping_(static_cast<char*>(mmap(nullptr, bytes_ + 2 * page_, PROT_NONE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
    if (mapping_ == MAP_FAILED || mprotect(begin(), bytes_, PROT_READ | PROT_WRITE) != 0) {
      throw std::bad_alloc();
    }
  }
  GuardedCells(const GuardedCells&) = delete;
  GuardedCells& operator=(const GuardedCells&) = delete;
  ~GuardedCells() { munmap(mapping_, bytes_ + 2 * page_); }

  F32* begin() const { return reinterpret_cast<F32*>(mapping_ + page_); }
  F32* end() const { return begin() + bytes_ / sizeof(F32); }

 private:
  std::size_t page_;
  std::size_t bytes_;
  char* mapping_;
};

struct Copy {
  List dims;
  List in;
  List out;
};

List dense(const List& dims) {
  List strides(dims.size());
  std::exclusive_scan(dims.rbegin(), dims.rend(), strides.rbegin(), Index{1}, std::multiplies());
  return strides;
}

Copy permute(const List& dims, const std::vector<std::size_t>& axes) {
  Copy copy;
  for (const std::size_t axis : axes) {
    copy.dims.push_back(dims[axis]);
    copy.in.push_back(dense(dims)[axis]);
  }
  copy.out = dense(copy.dims);
  return copy;
}

/// How many cells a layout spans, and which of them has coordinate 0.
std::pair<Index, Index> span_and_origin(const List& dims, const List& strides) {
  Index span = 1, origin = 0;
  for (std::size_t k = 0; k < dims.size(); ++k) {
    span += (dims[k] - 1) * std::abs(strides[k]);
    if (strides[k] < 0) origin -= (dims[k] - 1) * strides[k];
  }
  return {span, origin};
}

/// Calls `visit(input offset, output offset)` for every coordinate.
template <class Visit>
void for_each_cell(const Copy& copy, Visit& visit, std::size_t axis = 0, Index from = 0,
                   Index to = 0) {
  if (axis == copy.dims.size()) return visit(from, to);
  for (Index i = 0; i < copy.dims[axis]; ++i) {
    for_each_cell(copy, visit, axis + 1, from + i * copy.in[axis], to + i * copy.out[axis]);
  }
}

/// Signalling NaNs at first, which an arithmetic move would change. Never 0.
F32 label(Index offset) {
  return F32::from_bits(0x7f800001U + static_cast<std::uint32_t>(offset % (1 << 30)));
}

/// Where the cells lie: against the guard before them, against the one after, or at an odd address.
enum class Place { front, back, odd };

F32* origin_in(const GuardedCells& cells, std::pair<Index, Index> layout, Place place) {
  const auto [span, origin] = layout;
  if (place == Place::back) return cells.end() - span + origin;
  return cells.begin() + (place == Place::odd ? 5 : 0) + origin;
}

std::string describe(const Copy& copy) {
  using testing::PrintToString;
  return "dims " + PrintToString(copy.dims) + ", input strides " + PrintToString(copy.in) +
         ", output strides " + PrintToString(copy.out);
}

/// Checks every cell of the output's pages, so gaps and margins too.
testing::AssertionResult copies_at(const Copy& copy, Place place) {
  const auto in_layout = span_and_origin(copy.dims, copy.in);
  const auto out_layout = span_and_origin(copy.dims, copy.out);
  const GuardedCells in_cells(in_layout.first + 5), out_cells(out_layout.first + 5);
  for (F32& cell : in_cells) cell = label(&cell - in_cells.begin());
  const F32* in = origin_in(in_cells, in_layout, place);
  F32* out = origin_in(out_cells, out_layout, place);

  std::vector<F32> wanted(out_cells.begin(), out_cells.end());
  F32* wanted_out = wanted.data() + (out - out_cells.begin());
  auto copy_cell = [&](Index from, Index to) { wanted_out[to] = in[from]; };
  for_each_cell(copy, copy_cell);
  strided_copy(in, copy.in, out, copy.out, copy.dims);

  const auto [expected, actual] = std::ranges::mismatch(wanted, out_cells);
  if (expected == wanted.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << describe(copy) << ": output offset " << actual - out << " has bits " << actual->bits()
         << ", not " << expected->bits();
}

testing::AssertionResult copies(const Copy& copy) {
  for (const Place place : {Place::front, Place::back, Place::odd}) {
    if (auto result = copies_at(copy, place); !result) return result;
  }
  return testing::AssertionSuccess();
}

/// A layout of `dims` in a random order, with some axes padded, stepped or reversed.
List random_strides(const List& dims, std::mt19937_64& random) {
  std::vector<std::size_t> order(dims.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::shuffle(order, random);
  List strides(dims.size());
  Index stride = random() % 8 == 0 ? 2 : 1;
  for (const std::size_t axis : order) {
    strides[axis] = random() % 6 == 0 ? -stride : stride;
    stride = stride * dims[axis] + (random() % 8 == 0 ? 3 : 0);
  }
  return strides;
}

Copy random_copy(std::mt19937_64& random) {
  const List extents{1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 16, 17, 32, 33, 64, 71, 128, 300};
  Copy copy;
  Index cells = 1;
  for (auto tries = random() % 9; tries > 0; --tries) {
    const Index extent = extents[random() % extents.size()];
    if (cells * extent > 20'000) continue;
    cells *= extent;
    copy.dims.push_back(extent);
  }
  copy.in = random_strides(copy.dims, random);
  copy.out = random_strides(copy.dims, random);
  for (Index& stride : copy.in) stride = random() % 12 == 0 ? 0 : stride;
  return copy;
}

class StridedCopy : public testing::TestWithParam<std::int64_t> {
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

INSTANTIATE_TEST_SUITE_P(Target, StridedCopy,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

TEST_P(StridedCopy, CopiesTheOneCellOfRankZero) { EXPECT_TRUE(copies({})); }

TEST_P(StridedCopy, TouchesNothingWhenAnExtentIsZeroBesideHugeOnes) {
  const List dims{INT64_MAX, 0, INT64_MAX}, strides{INT64_MAX, INT64_MIN, 1};
  strided_copy(nullptr, strides, nullptr, strides, dims);
}

TEST_P(StridedCopy, IgnoresTheStridesOfUnitAxes) {
  const std::vector<F32> in{1.0F, 2.0F};
  std::vector<F32> out(2);
  const List strides{INT64_MIN, 1, INT64_MAX};
  strided_copy(in.data(), strides, out.data(), strides, List{1, 2, 1});
  EXPECT_TRUE(in == out);
}

TEST_P(StridedCopy, CopiesForwardReversedBroadcastAndSteppedRunsOfEveryLength) {
  for (Index length = 1; length <= 40; ++length) {
    for (const Index in : {1, -1, 0, 2, -3}) {
      for (const Index out : {1, -1, 2}) {
        ASSERT_TRUE(copies({{3, length}, {200, in}, {101, out}}));
      }
    }
  }
  EXPECT_TRUE(copies({{3, 5000}, {6000, 1}, {5001, 1}}));
}

TEST_P(StridedCopy, CopiesLongRunsThatOutgrowTheCache) {
  for (const Index length : {4096, 4111})
    EXPECT_TRUE(copies({{130, length}, {5000, 1}, {length + 1, 1}}));
}

TEST_P(StridedCopy, TransposesEverySmallMatrix) {
  for (Index rows = 1; rows <= 26; ++rows) {
    for (Index columns = 1; columns <= 26; ++columns) {
      ASSERT_TRUE(copies(permute({2, rows, columns}, {0, 2, 1})));
    }
  }
}

TEST_P(StridedCopy, TransposesAroundTheEdgesOfBlocks) {
  for (const Index rows : {5, 64, 79, 80, 143, 144, 271, 272}) {
    for (const Index columns : {5, 64, 79, 80, 143, 144, 271, 272}) {
      ASSERT_TRUE(copies(permute({rows, columns}, {1, 0})));
    }
  }
}

TEST_P(StridedCopy, TransposesRowsThatShareCacheSets) {
  for (const Index rows : {4, 7, 12, 17, 70, 111, 112, 200, 300}) {
    for (const Index columns : {4, 15, 16, 19, 79, 80, 130, 300}) {
      ASSERT_TRUE(copies({{rows, columns}, {1024, 1}, {1, 512}}));
      ASSERT_TRUE(copies({{rows, columns}, {-1024, 1}, {1, rows}}));
    }
  }
}

TEST_P(StridedCopy, TransposesMoreThanOneCoreHolds) {
  for (const Index rows : {64, 65, 80, 95, 96, 112, 527})
    ASSERT_TRUE(copies(permute({rows, (1 << 17) / rows + 16}, {1, 0})));
  EXPECT_TRUE(copies(permute({512, 512}, {1, 0})));
  EXPECT_TRUE(copies(permute({20, 24, 17, 19}, {3, 2, 1, 0})));
}

TEST_P(StridedCopy, InterleavesAndSeparatesChannels) {
  for (const Index channels : {2, 3, 4, 5}) {
    for (const Index length : {7, 8, 9, 16, 31, 1000}) {
      ASSERT_TRUE(copies(permute({2, channels, length}, {0, 2, 1})));
      ASSERT_TRUE(copies(permute({2, length, channels}, {0, 2, 1})));
      ASSERT_TRUE(copies({{length, channels}, {1, 0}, {channels, 1}}));
      ASSERT_TRUE(copies({{channels, length}, {-1, channels}, {length, 1}}));
    }
  }
}

TEST_P(StridedCopy, TransposesShortRuns) {
  for (const Index run : {2, 3, 4, 12}) {
    ASSERT_TRUE(copies(permute({70, 90, run}, {1, 0, 2})));
    ASSERT_TRUE(copies(permute({23, 512, run}, {1, 0, 2})));
  }
}

TEST_P(StridedCopy, MakesEveryPermutationOfFiveAxes) {
  std::vector<std::size_t> axes{0, 1, 2, 3, 4};
  do {
    ASSERT_TRUE(copies(permute({3, 9, 2, 17, 5}, axes)));
  } while (std::ranges::next_permutation(axes).found);
}

TEST_P(StridedCopy, ReversesEightAxes) {
  EXPECT_TRUE(copies(permute({2, 3, 2, 3, 2, 3, 2, 3}, {7, 6, 5, 4, 3, 2, 1, 0})));
  EXPECT_TRUE(copies(permute({4, 4, 4, 4, 4, 4, 4, 4}, {7, 6, 5, 4, 3, 2, 1, 0})));
}

TEST_P(StridedCopy, ReadsInputRowsThatOverlap) {
  EXPECT_TRUE(copies({{40, 50}, {1, 1}, {50, 1}}));
  EXPECT_TRUE(copies({{40, 50}, {1, 3}, {50, 1}}));
}

TEST_P(StridedCopy, TransposesMoreThanTheCacheHolds) {
  EXPECT_TRUE(copies_at(permute({2048, 2048}, {1, 0}), Place::odd));
  EXPECT_TRUE(copies_at(permute({2001, 2111}, {1, 0}), Place::back));
  EXPECT_TRUE(copies_at(permute({41, 43, 47, 53}, {3, 2, 1, 0}), Place::back));
  EXPECT_TRUE(copies_at(permute({30'000, 13, 11}, {0, 2, 1}), Place::front));
  EXPECT_TRUE(copies_at(permute({6, 700'001}, {1, 0}), Place::odd));
  // Output rows shorter than a cache line, at a stride that crowds the cache's sets.
  EXPECT_TRUE(copies_at({{12, 350'001}, {350'001, 1}, {1, 32}}, Place::odd));
}

TEST_P(StridedCopy, ReachesOffsetsPast32Bits) {
  constexpr Index far = (Index{1} << 28) + 16;
  const std::vector<Copy> far_copies{
      {{20}, {far}, {far}},
      {{20, 20}, {far, 1}, {far, 1}},
      {{20, 3}, {far, 2}, {3, 1}},
      {{2, 20}, {19 * far, 1}, {1, 2}},
      {{20, 20}, {far, 1}, {1, far}},
      {{20, 80}, {far, 1}, {1, far / 4}},
      {{20, 80}, {far - 16, 1}, {1, far / 4}},
      {{20, 80}, {far - 16, 1}, {1, (far - 16) / 4}},
  };
  for (const Copy& copy : far_copies) {
    const GuardedCells in(20 * far), out(20 * far);
    auto fill = [&](Index from, Index) { in.begin()[from] = label(from); };
    for_each_cell(copy, fill);
    strided_copy(in.begin(), copy.in, out.begin(), copy.out, copy.dims);
    Index wrong = 0;
    auto check = [&](Index from, Index to) { wrong += out.begin()[to] != label(from); };
    for_each_cell(copy, check);
    EXPECT_EQ(wrong, 0) << describe(copy);
  }
}

TEST_P(StridedCopy, AgreesWithAnIndexLoopOnRandomLayouts) {
  std::mt19937_64 random(1);
  for (int n = 0; n < 3000; ++n) {
    ASSERT_TRUE(copies_at(random_copy(random), static_cast<Place>(n % 3)));
  }
}

}  // namespace
}  // namespace tensorlaws::impl
