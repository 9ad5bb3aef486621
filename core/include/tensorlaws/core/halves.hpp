#pragma once

#include <bit>
#include <cstdint>

namespace tensorlaws {

/// A 16-bit float, as its bits. An adapter passes it on with `std::bit_cast`.
struct F16 {
  std::uint16_t bits = 0;
  friend constexpr bool operator==(F16, F16) = default;
};

/// As `F16`, for bfloat16.
struct BF16 {
  std::uint16_t bits = 0;
  friend constexpr bool operator==(BF16, BF16) = default;
};

}  // namespace tensorlaws
