#include <algorithm>
#include <numeric>

#include <tensorlaws/gtest.hpp>

#include "strided_kernels.hpp"

using tensorlaws::check_kernel;
using tensorlaws::IndexOptions;
using tensorlaws::KernelCase;
namespace ref = tensorlaws::reference;

const tensorlaws::TensorOptions dense{.dense_from = 0};

TEST(Cache, Write) {
  EXPECT_TRUE(check_kernel<float>([](KernelCase<float>& k) {
    const auto [tokens, pages, page, dim] = k.extents("tokens", "pages", "page", "dim");
    const auto key = k.input("key", {tokens, dim});
    const auto cache = k.inout("cache", {pages, page, dim}, {.pool = true});
    const IndexOptions entries{.into = cache, .axes = {0, 1}, .distinct = true};
    const auto slots = k.indices("slots", {tokens}, entries, dense);
    k.call(write_cache, key, key.strides, cache, cache.strides, slots, tokens, page, dim);
    for (Int t = 0; t < tokens; ++t)
      std::copy_n(&key.model.cells[t * dim], dim, &cache.model.cells[slots.model[t] * dim]);
  }));
}

TEST(Ragged, Pad) {
  EXPECT_TRUE(check_kernel<float>([](KernelCase<float>& k) {
    const auto sizes = k.lengths("sizes", k.extent("batch", {.max = 100}));
    const Int batch = std::ssize(sizes), longest = std::ranges::max(sizes);
    const auto cells = k.input("cells", {std::reduce(sizes.begin(), sizes.end())});
    const auto lengths = k.table<std::int32_t>("lengths", sizes, dense);
    auto padded = ref::filled({batch, longest}, k.constant(0), tensorlaws::wide_limits).value();
    for (Int i = 0, next = 0; i < batch; next += sizes[i++])
      std::copy_n(cells.model.cells.begin() + next, sizes[i], padded.cells.begin() + i * longest);
    k.expect(k.call(pad_ragged, cells, cells.strides[0], lengths, batch, longest), padded);
  }));
}

TEST(Image, Im2col) {
  EXPECT_TRUE(check_kernel<float>([](KernelCase<float>& k) {
    const auto [c, h, w] = k.extents("channels", "height", "width");
    const Int n = k.integer("size", 1, std::min({h, w, Int{3}})), y = h - n + 1, x = w - n + 1;
    const auto image = k.input("image", {c, h, w});
    std::vector<ref::Tensor> taps;
    for (Int tap = 0; tap < n * n; ++tap)
      taps.push_back(*ref::narrow(*ref::narrow(image.model, 1, tap / n, y), 2, tap % n, x));
    k.call(im2col, image, image.strides, image.dims, n, k.output(*ref::stack(taps, 1)));
  }));
}

TEST(Weights, PackNibbles) {
  EXPECT_TRUE(check_kernel<std::uint8_t>([](KernelCase<std::uint8_t>& k) {
    const Int pairs = k.extent("pairs");
    const auto weights = k.input("weights", {2 * pairs});
    const auto out = k.output("out", {pairs}, dense);
    k.call(pack_nibbles, weights, weights.strides[0], out, pairs);
    const auto nibble = [&](Int i) { return k.value(weights.model.cells[i]) & 15; };
    for (Int i = 0; i < pairs; ++i)
      out.model.cells[i] =
          k.constant(static_cast<std::uint8_t>(nibble(2 * i) | nibble(2 * i + 1) << 4));
  }));
}
