// The kernel checks pass a correct kernel, and catch each kind of fault at default settings.

#include <gmock/gmock.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <stdexcept>

#include <tensorlaws/gtest.hpp>

namespace tensorlaws {
namespace {

using List = std::span<const Int>;
using testing::HasSubstr;

template <class T, class Index = Int>
void transpose(const T* in, T* out, List dims) {
  for (Int row = 0; row < dims[0]; ++row) {
    for (Int column = 0; column < dims[1]; ++column) {
      out[column * dims[0] + row] = in[static_cast<Index>(row * dims[1] + column)];
    }
  }
}

template <class T>
void copy(const T* in, List in_strides, T* out, List out_strides, List dims) {
  if (dims.empty()) {
    *out = *in;
    return;
  }
  for (Int i = 0; i < dims[0]; ++i) {
    copy(in + i * in_strides[0], in_strides.subspan(1), out + i * out_strides[0],
         out_strides.subspan(1), dims.subspan(1));
  }
}

std::string report_of(const testing::AssertionResult& result) {
  return result ? "it passed" : result.message();
}

template <class T>
std::string transpose_then(auto fault) {
  return report_of(check_permute<T>({1, 0}, [&](const T* in, T* out, List dims) {
    transpose(in, out, dims);
    fault(in, out, dims[0] * dims[1]);
  }));
}

struct Padded {
  std::uint8_t tag;
  std::uint32_t number;
};

template <class T>
class correct_kernel : public testing::Test {};

using Elements = testing::Types<std::uint8_t, std::uint16_t, std::array<std::uint8_t, 3>, float,
                                double, std::array<double, 2>, bool, Padded>;
TYPED_TEST_SUITE(correct_kernel, Elements, );

TYPED_TEST(correct_kernel, permute_passes) {
  EXPECT_TRUE(check_permute<TypeParam>({1, 0}, transpose<TypeParam>));
}

TEST(correct_kernel_copy, need_not_keep_padding) {
  EXPECT_TRUE(check_permute<Padded>({0}, [](const Padded* in, Padded* out, List dims) {
    for (std::int64_t i = 0; i < dims[0]; ++i) {
      out[i].tag = in[i].tag;
      out[i].number = in[i].number;
    }
  }));
}

TEST(correct_kernel_copy, passes) {
  EXPECT_TRUE(check_strided_copy<std::uint8_t>(copy<std::uint8_t>));
}

TEST(correct_kernel_copy, is_sent_only_what_its_options_allow) {
  EXPECT_TRUE(check_strided_copy<float>(
      [](const float* in, List in_strides, float* out, List out_strides, List dims) {
        const bool aligned =
            (reinterpret_cast<std::uintptr_t>(in) | reinterpret_cast<std::uintptr_t>(out)) % 32 ==
            0;
        const bool positive = std::ranges::min(in_strides) > 0 && std::ranges::min(out_strides) > 0;
        if (!aligned || !positive || dims.size() != 3 || dims[1] != 5 || in_strides[2] != 1 ||
            out_strides[2] != 1)
          std::abort();
        copy(in, in_strides, out, out_strides, dims);
      },
      {.rank = 3,
       .extents = {{1, 5}},
       .alignment = 32,
       .positive_strides = true,
       .dense_last_axis = true}));
}

TEST(faulty_kernel, a_wrong_cell_is_shown_with_its_coordinate) {
  EXPECT_THAT(
      report_of(check_permute<std::uint8_t>(
          {1, 0}, [](auto* in, auto* out, List dims) { std::copy_n(in, dims[0] * dims[1], out); })),
      testing::AllOf(HasSubstr("dims[0] = 2, dims[1] = 2"), HasSubstr("at [0, 1] expected 3"),
                     HasSubstr("got 2 (0x02), from in[0, 1]")));
}

TEST(faulty_kernel, an_overrun_is_caught_at_either_end) {
  EXPECT_THAT(transpose_then<float>([](auto*, float* out, Int count) { out[count] = 0; }),
              HasSubstr("out[1], past the last"));
  EXPECT_THAT(transpose_then<float>([](auto*, float* out, Int) { out[-1] = 0; }),
              HasSubstr("out[-1], before the first"));
}

TEST(faulty_kernel, large_elements_get_their_hard_values) {
  const auto skips_zeros = [](const auto* in, auto* out, List dims) {
    for (Int i = 0; i < dims[0]; ++i) {
      if (in[i] != 0) out[i] = in[i];
    }
  };
  EXPECT_THAT(report_of(check_permute<std::int64_t>({0}, skips_zeros)),
              HasSubstr("expected 0 (0x0000000000000000)"));
  EXPECT_THAT(
      transpose_then<double>([](auto*, double* out, Int) { out[0] = out[0] == 0 ? 0 : out[0]; }),
      HasSubstr("expected -0 (0x8000000000000000), got 0"));
}

TEST(faulty_kernel, a_read_past_the_end_is_caught) {
  EXPECT_THAT(transpose_then<std::uint8_t>([](const volatile std::uint8_t* in, auto*, Int count) {
                [[maybe_unused]] const int past = in[count];
              }),
              HasSubstr("the kernel read in["));
}

TEST(faulty_kernel, a_touched_input_is_caught) {
  EXPECT_THAT(transpose_then<std::uint16_t>(
                  [](auto* in, auto*, Int) { ++const_cast<std::uint16_t*>(in)[0]; }),
              HasSubstr("in: at [0, 0] expected no change"));
}

TEST(faulty_kernel, a_touched_gap_is_caught) {
  EXPECT_THAT(report_of(check_strided_copy<std::uint8_t>(
                  [](auto* in, List in_strides, auto* out, List out_strides, List dims) {
                    copy(in, in_strides, out, out_strides, dims);
                    if (dims.back() > 1 && in_strides.back() == 2 && out_strides.back() == 2)
                      out[1] = in[1];
                  })),
              HasSubstr("in a gap"));
}

TEST(faulty_kernel, assumed_alignment_is_caught) {
  EXPECT_THAT(transpose_then<float>([](auto*, float* out, Int count) {
                if (count >= 8 && reinterpret_cast<std::uintptr_t>(out) % 16 != 0) std::abort();
              }),
              HasSubstr("pass {.alignment = 16}"));
}

TEST(faulty_kernel, an_index_that_wraps_is_caught) {
  EXPECT_THAT(report_of(check_permute<std::uint8_t>({1, 0}, transpose<std::uint8_t, std::uint8_t>)),
              HasSubstr("wrong cells"));
  EXPECT_THAT(
      report_of(check_permute<std::uint8_t>({1, 0}, transpose<std::uint8_t, std::uint16_t>)),
      HasSubstr("wrong cells"));
}

TEST(faulty_kernel, half_an_element_is_caught) {
  using Pair = std::array<std::uint64_t, 2>;
  EXPECT_THAT(transpose_then<Pair>(
                  [](const Pair* in, Pair* out, Int count) { out[count - 1][1] = in[0][1]; }),
              HasSubstr("at [1, 0] expected the bytes"));
}

TEST(faulty_kernel, each_precondition_is_named) {
  EXPECT_THAT(report_of(check_kernel<float>([](KernelCase<float>& k) {
                const auto [rows, columns] = k.extents("rows", "columns");
                const auto table = k.input("table", {rows, columns}, {.pool = true});
                const auto picked = k.indices<std::int32_t>("picked", {1}, {.into = table});
                const auto out = k.output("out", {1, columns}, {.dense_from = 0});
                out.model = reference::index_select(table.model, 0, picked.model).value();
                const auto start = static_cast<std::int32_t>(picked.data[0] * table.strides[0]);
                std::copy_n(table.data + start, columns, out.data);
              })),
              testing::AllOf(HasSubstr("give table {.dense_from = 1}"),
                             HasSubstr("give table {.far = false}")));
}

TEST(faulty_kernel, memory_that_it_allocates_is_poisoned) {
  EXPECT_THAT(report_of(check_kernel<std::uint8_t>([](KernelCase<std::uint8_t>& k) {
                const Int n = k.extent("n", {.max = 9});
                std::unique_ptr<volatile std::uint8_t[]>(new std::uint8_t[n]()).reset();
                const auto result = std::make_unique_for_overwrite<std::uint8_t[]>(n);
                k.expect(std::span(result.get(), n), reference::filled({n}, k.constant(0)).value());
              })),
              HasSubstr("at [0] expected 0 (0x00), but it was never written"));
}

TEST(correct_kernel_body, may_refuse_a_twist_and_mix_types) {
  EXPECT_TRUE(check_kernel<double>([](KernelCase<double>& k) {
    const auto x =
        k.input("x", {k.extent("n", {.max = 40, .multiple_of = k.choice("block", {4, 8})})});
    const auto count = k.output<std::uint16_t>("count", {});
    k.assume(x.dims[0] > 4);
    k.call([&] {
      if (x.strides[0] != 1) throw std::invalid_argument("x must be dense");
      *count.data = static_cast<std::uint16_t>(x.dims[0]);
    });
    count.model.cells = {k.constant<std::uint16_t>(static_cast<std::uint16_t>(x.dims[0]))};
  }));
}

TEST(kernel_options, a_mistake_is_named) {
  EXPECT_THAT(report_of(check_permute<float>({1, 1}, transpose<float>)),
              HasSubstr("the axes must be"));
  EXPECT_THAT(report_of(check_permute<float>({1, 0}, transpose<float>, {.alignment = 3})),
              HasSubstr("power of two"));
  EXPECT_THAT(report_of(check_permute<float>({1, 0}, transpose<float>, {.extents = {{2, 3}}})),
              HasSubstr("pinned extent"));
}

TEST(matchers, name_the_first_differing_coordinate) {
  const auto tall =
      reference::permute(reference::from_values({2, 2}, {1.f, 2.f, 3.f, 0.f}).value(), {1, 0})
          .value();
  const std::vector<float> right{1, 3, 2, 0};
  const std::vector<float> wrong{1, 3, 2, -0.f};
  EXPECT_TRUE(matches({2, 2}, right, tall));
  EXPECT_THAT(right, HasCellsOf(tall));
  EXPECT_THAT(wrong, testing::Not(HasCellsOf(tall)));
  EXPECT_THAT(report_of(matches({2, 2}, wrong, tall)),
              HasSubstr("at [1, 1] expected 0 (0x00000000), got -0 (0x80000000)"));
  EXPECT_THAT(report_of(matches({4}, right, tall)),
              HasSubstr("expected the shape [2, 2], got [4]"));

  const auto sources = reference::flip(reference::numbered({3}).value(), 0).value();
  EXPECT_TRUE(is_gathered_from(std::array{7, 6, 5}, std::array{5, 6, 7}, sources));
  EXPECT_EQ(report_of(is_gathered_from(std::array{7, 6, 6}, std::array{5, 6, 7}, sources)),
            "at [2] expected 5 (input[0]), got 6");
}

}  // namespace
}  // namespace tensorlaws
