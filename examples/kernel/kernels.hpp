#pragma once

#include <algorithm>
#include <cstdint>

// The code under test.

using Int = std::int64_t;

inline void nhwc_to_nchw(const std::uint8_t* in, std::uint8_t* out, Int n, Int h, Int w, Int c) {
  for (Int image = 0; image < n; ++image) {
    for (Int channel = 0; channel < c; ++channel) {
      for (Int pixel = 0; pixel < h * w; ++pixel)
        *out++ = in[(image * h * w + pixel) * c + channel];
    }
  }
}

inline void copy_rows(const float* in, Int in_pitch, float* out, Int out_pitch, Int rows,
                      Int columns) {
  for (Int row = 0; row < rows; ++row)
    std::copy_n(in + row * in_pitch, columns, out + row * out_pitch);
}

inline void concat_rows(const double* a, const double* b, double* out, Int rows, Int left,
                        Int right) {
  for (Int row = 0; row < rows; ++row) {
    out = std::copy_n(a + row * left, left, out);
    out = std::copy_n(b + row * right, right, out);
  }
}

/// The border is narrower than the image.
inline void reflect_pad(const std::uint8_t* in, std::uint8_t* out, Int h, Int w, Int border) {
  const auto mirror = [](Int i, Int n) { return i < 0 ? -i : i < n ? i : 2 * (n - 1) - i; };
  for (Int y = -border; y < h + border; ++y) {
    for (Int x = -border; x < w + border; ++x) *out++ = in[mirror(y, h) * w + mirror(x, w)];
  }
}

/// Weaves the channels in blocks of four, and fills the last block with zeros.
inline void pack_c4(const float* in, float* out, Int n, Int c, Int pixels) {
  for (Int image = 0; image < n; ++image, in += c * pixels) {
    for (Int block = 0; block < c; block += 4) {
      for (Int pixel = 0; pixel < pixels; ++pixel) {
        for (Int channel = block; channel < block + 4; ++channel)
          *out++ = channel < c ? in[channel * pixels + pixel] : 0.f;
      }
    }
  }
}
