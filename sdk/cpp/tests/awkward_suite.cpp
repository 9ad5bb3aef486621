// A user's test binary on which a verdict is easy to get wrong. test_awkward_suite.py runs it.

#include <sys/mman.h>

#include <climits>
#include <cstdlib>

#include <tensorlaws/gtest.hpp>

#include "sdk/cpp/tests/dense_library.hpp"

namespace {

using List = DenseLibrary::List;
using tensorlaws::check_permute;

void copy(const float* in, float* out, List dims) { std::copy_n(in, dims[0], out); }

TEST(Kernel, Asserts) {
  EXPECT_TRUE(check_permute<float>({0}, [](const float* in, float* out, List dims) {
    copy(in, out, dims);
    ASSERT_LT(dims[0], 3) << "the status is bad";
  }));
}

TEST(Kernel, IsPinnedPastTheBudget) {
  EXPECT_TRUE(check_permute<float>({0}, copy, {.extents = {{0, 1 << 23}}}));
}

TEST(Kernel, TakesOnlyOneCell) {
  EXPECT_TRUE(check_permute<float>({0}, [](const float* in, float* out, List dims) {
    if (dims[0] > 1) throw tensorlaws::Unsupported{"todo"};
    copy(in, out, dims);
  }));
}

TEST(Kernel, Overflows) {
  EXPECT_TRUE(check_permute<float>({0}, [](const float* in, float* out, List dims) {
    volatile int bytes = INT_MAX;
    bytes = bytes + static_cast<int>(dims[0]);
    copy(in, out, dims);
  }));
}

TEST(Kernel, IsSkippedInTheChild) {
  if (std::getenv("DEVICE_TAKEN")) GTEST_SKIP() << "no free device";
  setenv("DEVICE_TAKEN", "1", 1);
  EXPECT_TRUE(check_permute<float>({0}, copy));
}

/// Reserves 4 GiB that it never touches.
class Arena : public DenseLibrary {
 public:
  Arena() {
    if (start_ == MAP_FAILED) throw std::bad_alloc();
  }
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { munmap(start_, bytes); }

 private:
  static constexpr std::size_t bytes = std::size_t{4} << 30;
  void* start_ = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
};

struct Nothing : DenseLibrary {
  static Tensor from_values(List /*dims*/, std::span<const float> /*values*/) {
    throw tensorlaws::Unsupported{"no device"};
  }
  static Tensor filled(List dims, float /*fill*/) { return from_values(dims, {}); }
};

struct Final final : DenseLibrary {
  template <class T>
  T flip(std::vector<T>& t) {
    return t[0];
  }
};

struct Asserting : DenseLibrary {
  static Tensor clone(Tensor& t) {
    ADD_FAILURE() << "an invariant is broken";
    return t;
  }
};

struct Declining : DenseLibrary {
  static std::vector<tensorlaws::Option> options() { return {{"fast", {false, true}}}; }
  static void begin(const tensorlaws::Choices& choices) {
    if (choices.flag("fast")) throw tensorlaws::Unsupported{"todo"};
  }
};

}  // namespace

TENSORLAWS_SUITE(Arena, Arena);
TENSORLAWS_SUITE(Nothing, Nothing);
TENSORLAWS_SUITE(Final, Final);
TENSORLAWS_SUITE(Asserting, Asserting);

TENSORLAWS_SUITE(Declining, Declining);

TEST(Arena, sharesItsNameWithASuite) { EXPECT_NO_THROW(Arena()); }

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (const char* filter = std::getenv("OWN_FILTER")) GTEST_FLAG_SET(filter, filter);
  return RUN_ALL_TESTS();
}
