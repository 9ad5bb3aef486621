#pragma once

#include <bit>
#include <cstdint>
#include <iosfwd>
#include <string>

namespace tensorlaws {

/// A binary32 value that is equal to another when their 32 bits are: a NaN equals the same NaN,
/// and -0.0 differs from +0.0.
class F32 {
 public:
  constexpr F32() = default;
  constexpr F32(float value) : bits_(std::bit_cast<std::uint32_t>(value)) {}

  /// These keep every bit, also of a signalling NaN.
  static constexpr F32 from_bits(std::uint32_t bits) { return std::bit_cast<F32>(bits); }
  constexpr std::uint32_t bits() const { return bits_; }
  constexpr float value() const { return std::bit_cast<float>(bits_); }

  friend constexpr bool operator==(F32, F32) = default;

 private:
  std::uint32_t bits_ = 0;
};

/// The decimal and the bits: "1.5 (0x3fc00000)".
std::string to_string(F32 value);
std::ostream& operator<<(std::ostream& out, F32 value);

}  // namespace tensorlaws
