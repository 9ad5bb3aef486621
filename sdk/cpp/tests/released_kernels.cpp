// Faulty kernels whose failures the release saved, in released/. With MENDED set they are right.

#include <cstdlib>

#include <tensorlaws/gtest.hpp>

namespace {

using Cells = std::span<const std::int64_t>;

const bool is_faulty = std::getenv("MENDED") == nullptr;

TEST(Released, Permute) {
  EXPECT_TRUE(tensorlaws::check_permute<float>({1, 0}, [](const float* in, float* out, Cells dims) {
    for (std::int64_t i = 0; i < dims[0] * dims[1]; ++i) {
      const float cell = in[i % dims[0] * dims[1] + i / dims[0]];
      out[i] = is_faulty && dims[1] > 2 && cell == 0 ? 0 : cell;
    }
  }));
}

TEST(Released, StridedCopy) {
  EXPECT_TRUE(tensorlaws::check_strided_copy<std::int16_t>(
      [](const std::int16_t* in, Cells from, std::int16_t* out, Cells to, Cells dims) {
        const std::int64_t pitch = is_faulty && from[1] < 0 && to[0] > dims[1] ? dims[1] : to[0];
        for (std::int64_t row = 0; row < dims[0]; ++row) {
          for (std::int64_t i = 0; i < dims[1]; ++i)
            out[row * pitch + i * to[1]] = in[row * from[0] + i * from[1]];
        }
      },
      {.rank = 2}));
}

TEST(Released, Body) {
  EXPECT_TRUE(tensorlaws::check_kernel<double>([](tensorlaws::KernelCase<double>& k) {
    const auto n = k.extent("n");
    const auto in = k.input({n});
    double* out = k.output(in.model);
    const bool is_unaligned = reinterpret_cast<std::uintptr_t>(out) % 16 != 0;
    std::copy_n(in.data, is_faulty && is_unaligned && n > 5 ? n - 1 : n, out);
  }));
}

}  // namespace
