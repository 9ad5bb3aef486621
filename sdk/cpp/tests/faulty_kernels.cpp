// The kernels of examples/kernel, each with a fault, and some mistakes in a check.
// test_kernels.py runs them.

#include <cstdlib>
#include <random>

#include <tensorlaws/gtest.hpp>

#include "examples/kernel/kernels.hpp"

namespace {

namespace ref = tensorlaws::reference;
using tensorlaws::check_kernel;
using tensorlaws::KernelCase;
using tensorlaws::PadMode;

/// Checks a copy of a vector, after which `more` is done.
template <class T>
testing::AssertionResult copy_then(auto more) {
  return check_kernel<T>([&](KernelCase<T>& k) {
    const Int n = k.extent("n");
    const auto in = k.input({n});
    T* out = k.output(in.model);
    std::copy_n(in.data, n, out);
    more(k, in.data, out, n);
  });
}

TEST(Faulty, Overrun) {
  EXPECT_TRUE(check_kernel<double>([](KernelCase<double>& k) {
    const auto rows = k.extent("rows"), left = k.extent("left"), right = k.extent("right");
    const auto a = k.input({rows, left}), b = k.input({rows, right});
    double* out = k.output(ref::concat({a.model, b.model}, 1).value());
    concat_rows(a.data, b.data, out, rows, left, right);
    // A vector's store at the end of a long row.
    if (right > 16 && right % 4 != 0) out[rows * (left + right)] = b.data[0];
  }));
}

TEST(Faulty, Border) {
  EXPECT_TRUE(check_kernel<std::uint8_t>([](KernelCase<std::uint8_t>& k) {
    const auto h = k.extent("h"), w = k.extent("w");
    const auto border = k.integer("border", 0, std::min(h, w) - 1);
    const auto in = k.input({h, w});
    auto* out =
        k.output(ref::pad(in.model, {border, border}, {border, border}, PadMode::reflect).value());
    reflect_pad(in.data, out, h, w, border);
    if (border > 2) out[0] = out[1];
  }));
}

TEST(Faulty, Tail) {
  EXPECT_TRUE(check_kernel<float>([](KernelCase<float>& k) {
    const auto c = k.extent("c"), pixels = k.extent("pixels");
    const auto in = k.input({c, pixels});
    const auto full =
        ref::pad(in.model, {0, 0}, {(4 - c % 4) % 4, 0}, PadMode::constant, k.constant(0.f));
    const auto blocks = ref::reshape(full.value(), {-1, 4, pixels}).value();
    float* out = k.output(ref::permute(blocks, {0, 2, 1}).value());
    std::vector<float> packed(blocks.cells.size());
    pack_c4(in.data, packed.data(), 1, c, pixels);
    std::copy_n(packed.data(), packed.size() - (c > 4 && c % 4 == 3 ? 1 : 0), out);
  }));
}

TEST(Faulty, SecondCheck) {
  EXPECT_TRUE(copy_then<bool>([](auto&...) {}));
  EXPECT_TRUE(copy_then<double>([](auto&, auto*, double* out, Int) { out[0] += 0.0; }));
}

TEST(Faulty, Assertion) {
  EXPECT_TRUE(copy_then<float>([](auto&, auto*, auto*, Int n) { ASSERT_LT(n, 7); }));
}

TEST(Faulty, Overread) {
  EXPECT_TRUE(copy_then<std::int16_t>([](auto&, const volatile std::int16_t* in, auto*, Int n) {
    [[maybe_unused]] const int past = in[n > 2 ? n : 0];
  }));
}

struct Counting : testing::Test {
  void TearDown() override { EXPECT_EQ(overruns, 0) << "the library counted an overrun"; }
  int overruns = 0;
};

TEST_F(Counting, Overruns) {
  EXPECT_TRUE(copy_then<float>([&](auto&...) { ++overruns; }));
}

TEST_F(Counting, IsMendedByTheRestOfTheTest) {
  overruns = 1;
  EXPECT_TRUE(copy_then<float>([](auto&...) {}));
  overruns = 0;
}

TEST(Edited, Later) {
  if (std::getenv("SKIPPED")) GTEST_SKIP();
  if (std::getenv("INSERTED")) {
    EXPECT_TRUE(copy_then<float>([](auto&...) {}));
  }
  EXPECT_TRUE(check_kernel<float>([](KernelCase<float>& k) {
    const Int n = k.extent(std::getenv("RENAMED") ? "count" : "n");
    const auto in = k.input({n});
    std::copy_n(in.data, std::min<Int>(n, 9), k.output(in.model));
  }));
}

TEST(Stateful, Cached) {
  EXPECT_TRUE(copy_then<float>([](auto&, auto*, float* out, Int n) {
    static Int longest = 0;
    longest = std::max(longest, n);
    if (n > 20 && 2 * n < longest) out[0] = -out[0];
  }));
}

TEST(Stateful, KeepsItsFirstPlan) {
  EXPECT_TRUE(copy_then<float>([](auto&, auto*, float* out, Int n) {
    static const Int planned = n;
    if (n != planned) out[0] = -out[0];
  }));
}

TEST(Stateful, Racy) {
  EXPECT_TRUE(copy_then<float>([](auto&, auto*, float* out, Int) {
    if (std::random_device()() % 200 == 0) out[0] = -out[0];
  }));
}

TEST(Mistake, OnlyTinyCasesRun) {
  EXPECT_TRUE(copy_then<float>([](auto&, auto*, auto*, Int n) {
    if (n > 4) throw tensorlaws::Unsupported{"todo"};
  }));
}

TEST(Mistake, EveryOutputIsEmpty) {
  EXPECT_TRUE(check_kernel<float>([](KernelCase<float>& k) {
    k.output(ref::narrow(k.input({k.extent("n")}).model, 0, 0, 0).value());
  }));
}

TEST(Unread, Result) {
  check_kernel<float>([](KernelCase<float>& k) { k.output(k.input({k.extent("n")}).model); });
}

TEST(Sound, DrawsAgainPastTheBudget) {
  EXPECT_TRUE(copy_then<std::uint8_t>([](auto& k, auto*, auto*, Int n) { k.input({n, n, n}); }));
}

TEST(Mistake, NoOutput) {
  EXPECT_TRUE(check_kernel<float>([](KernelCase<float>& k) { k.input({k.extent("n")}); }));
}

TEST(Mistake, BareConstant) {
  EXPECT_TRUE(
      check_kernel<float>([](KernelCase<float>& k) { k.output(ref::filled({2}, 1.f).value()); }));
}

TEST(Mistake, EmptyRange) {
  EXPECT_TRUE(copy_then<float>([](auto& k, auto*, auto*, Int n) { k.integer("at", 1, n - 1); }));
}

TEST(Mistake, ModelOfAnotherShape) {
  EXPECT_TRUE(check_kernel<float>([](KernelCase<float>& k) {
    const Int n = k.extent("n");
    k.output("out", {n, 1}).model = k.input({n}).model;
  }));
}

TEST(Mistake, DrawsDifferently) {
  EXPECT_TRUE(copy_then<float>([](auto& k, auto*, auto*, Int) {
    static Int calls = 0;
    k.input({++calls});
  }));
}

TEST(Mistake, NothingRuns) {
  EXPECT_TRUE(
      check_kernel<float>([](KernelCase<float>&) { throw tensorlaws::Unsupported{"no device"}; }));
}

}  // namespace
