#include <tensorlaws/gtest.hpp>
#include <tensorlaws/reference.hpp>

#include "kernels.hpp"

namespace ref = tensorlaws::reference;
using tensorlaws::PadMode;
using List = std::span<const Int>;

TEST(Concat, Rows) {
  EXPECT_TRUE(tensorlaws::check_kernel<double>([](tensorlaws::KernelCase<double>& k) {
    const auto rows = k.extent("rows"), left = k.extent("left"), right = k.extent("right");
    const auto a = k.input({rows, left}), b = k.input({rows, right});
    double* out = k.output(ref::concat({a.model, b.model}, 1).value());
    concat_rows(a.data, b.data, out, rows, left, right);
  }));
}

TEST(Pad, ReflectsAnImage) {
  EXPECT_TRUE(tensorlaws::check_kernel<std::uint8_t>([](tensorlaws::KernelCase<std::uint8_t>& k) {
    const auto h = k.extent("h"), w = k.extent("w");
    const auto border = k.integer("border", 0, std::min(h, w) - 1);
    const auto in = k.input({h, w});
    const auto padded = ref::pad(in.model, {border, border}, {border, border}, PadMode::reflect);
    reflect_pad(in.data, k.output(padded.value()), h, w, border);
  }));
}

TEST(Pack, NchwToNc4hw4) {
  EXPECT_TRUE(tensorlaws::check_kernel<float>([](tensorlaws::KernelCase<float>& k) {
    const auto n = k.extent("n"), c = k.extent("c"), pixels = k.extent("pixels");
    const auto in = k.input({n, c, pixels});
    const auto spare = (4 - c % 4) % 4;
    const auto full =
        ref::pad(in.model, {0, 0, 0}, {0, spare, 0}, PadMode::constant, k.constant(0.f));
    const auto blocks = ref::reshape(full.value(), {n, -1, 4, pixels}).value();
    pack_c4(in.data, k.output(ref::permute(blocks, {0, 1, 3, 2}).value()), n, c, pixels);
  }));
}

TEST(Image, NhwcToNchw) {
  EXPECT_TRUE(tensorlaws::check_permute<std::uint8_t>(
      {0, 3, 1, 2}, [](const std::uint8_t* in, std::uint8_t* out, List dims) {
        nhwc_to_nchw(in, out, dims[0], dims[1], dims[2], dims[3]);  // dims are the input's
      }));
}

TEST(Image, CopyRows) {
  EXPECT_TRUE(tensorlaws::check_strided_copy<float>(
      [](const float* in, List in_strides, float* out, List out_strides, List dims) {
        copy_rows(in, in_strides[0], out, out_strides[0], dims[0], dims[1]);
      },
      {.rank = 2, .dense_last_axis = true}));
}

TEST(Image, OnePixelRow) {
  const std::vector<std::uint8_t> in{1, 2, 3, 4, 5, 6};
  std::vector<std::uint8_t> out(6);
  nhwc_to_nchw(in.data(), out.data(), 1, 1, 2, 3);

  const auto sources = ref::permute(ref::numbered({1, 1, 2, 3}).value(), {0, 3, 1, 2}).value();
  EXPECT_TRUE(tensorlaws::is_gathered_from(out, in, sources));
}
