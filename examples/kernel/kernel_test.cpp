#include <tensorlaws/gtest.hpp>
#include <tensorlaws/reference.hpp>

namespace {

using Int = std::int64_t;
using List = std::span<const Int>;

// The code under test.

void nhwc_to_nchw(const std::uint8_t* in, std::uint8_t* out, Int n, Int h, Int w, Int c) {
  for (Int image = 0; image < n; ++image) {
    for (Int channel = 0; channel < c; ++channel) {
      for (Int pixel = 0; pixel < h * w; ++pixel)
        *out++ = in[(image * h * w + pixel) * c + channel];
    }
  }
}

void copy_rows(const float* in, Int in_pitch, float* out, Int out_pitch, Int rows, Int columns) {
  for (Int row = 0; row < rows; ++row)
    std::copy_n(in + row * in_pitch, columns, out + row * out_pitch);
}

}  // namespace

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

  namespace ref = tensorlaws::reference;
  const auto sources = ref::permute(ref::numbered({1, 1, 2, 3}).value(), {0, 3, 1, 2}).value();
  EXPECT_TRUE(tensorlaws::is_gathered_from(out, in, sources));
}
