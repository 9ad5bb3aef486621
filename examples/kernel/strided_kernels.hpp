#pragma once

#include <cstdint>
#include <span>
#include <vector>

// More code under test. Strides count elements.

using Int = std::int64_t;
using List = std::span<const Int>;

/// Puts each token's key in its slot of a paged cache.
inline void write_cache(const float* key, List key_strides, float* cache, List cache_strides,
                        const Int* slots, Int tokens, Int page, Int dim) {
  for (Int token = 0; token < tokens; ++token) {
    float* row =
        cache + slots[token] / page * cache_strides[0] + slots[token] % page * cache_strides[1];
    for (Int i = 0; i < dim; ++i)
      row[i * cache_strides[2]] = key[token * key_strides[0] + i * key_strides[1]];
  }
}

/// Sequence `i` is the next `lengths[i]` cells. Zeros fill each up to `longest`.
inline std::vector<float> pad_ragged(const float* cells, Int stride, const std::int32_t* lengths,
                                     Int batch, Int longest) {
  std::vector<float> padded(batch * longest);
  for (Int sequence = 0, next = 0; sequence < batch; ++sequence) {
    for (Int i = 0; i < lengths[sequence]; ++i)
      padded[sequence * longest + i] = cells[next++ * stride];
  }
  return padded;
}

/// A dense column for each square patch of a [channels, height, width] image.
inline void im2col(const float* image, List strides, List dims, Int size, float* out) {
  for (Int tap = 0; tap < dims[0] * size * size; ++tap) {
    const float* corner = image + tap / size / size * strides[0] + tap / size % size * strides[1] +
                          tap % size * strides[2];
    for (Int y = 0; y <= dims[1] - size; ++y) {
      for (Int x = 0; x <= dims[2] - size; ++x) *out++ = corner[y * strides[1] + x * strides[2]];
    }
  }
}

/// The low 4 bits of each two neighbours go into one byte, the first in its low half.
inline void pack_nibbles(const std::uint8_t* weights, Int stride, std::uint8_t* out, Int pairs) {
  for (Int i = 0; i < pairs; ++i)
    out[i] = static_cast<std::uint8_t>((weights[2 * i * stride] & 15) |
                                       weights[(2 * i + 1) * stride] << 4);
}
