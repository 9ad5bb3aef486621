#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <tensorlaws/core/halves.hpp>

// The element types, and what the bits of each mean.

namespace tensorlaws::detail {

enum class Dtype { boolean, i8, u8, i16, i32, i64, f16, bf16, f32, f64, c64, c128 };

struct DtypeFacts {
  enum class Kind { boolean, signed_integer, unsigned_integer, real, complex };

  std::string_view name;
  std::string_view cpp_name;
  Kind kind;
  std::size_t size;
  /// Of a real number, or of each part of a complex one.
  int exponent_bits = 0;

  constexpr bool is_floating() const { return exponent_bits > 0; }
};

inline constexpr std::array<DtypeFacts, 12> dtype_facts{{
    {"bool", "bool", DtypeFacts::Kind::boolean, 1},
    {"i8", "std::int8_t", DtypeFacts::Kind::signed_integer, 1},
    {"u8", "std::uint8_t", DtypeFacts::Kind::unsigned_integer, 1},
    {"i16", "std::int16_t", DtypeFacts::Kind::signed_integer, 2},
    {"i32", "std::int32_t", DtypeFacts::Kind::signed_integer, 4},
    {"i64", "std::int64_t", DtypeFacts::Kind::signed_integer, 8},
    {"f16", "tensorlaws::F16", DtypeFacts::Kind::real, 2, 5},
    {"bf16", "tensorlaws::BF16", DtypeFacts::Kind::real, 2, 8},
    {"f32", "float", DtypeFacts::Kind::real, 4, 8},
    {"f64", "double", DtypeFacts::Kind::real, 8, 11},
    {"c64", "std::complex<float>", DtypeFacts::Kind::complex, 8, 8},
    {"c128", "std::complex<double>", DtypeFacts::Kind::complex, 16, 11},
}};

constexpr const DtypeFacts& facts_of(Dtype dtype) {
  return dtype_facts.at(static_cast<std::size_t>(dtype));
}
constexpr std::string_view name_of(Dtype dtype) { return facts_of(dtype).name; }
constexpr std::size_t width_of(Dtype dtype) { return facts_of(dtype).size; }

std::vector<Dtype> all_dtypes();

/// The element type that `T` is, if it is one of the twelve.
template <class T>
constexpr std::optional<Dtype> dtype_of() {
  using enum Dtype;
  if constexpr (std::is_integral_v<T> && std::is_signed_v<T>)
    return sizeof(T) == 1 ? i8 : sizeof(T) == 2 ? i16 : sizeof(T) == 4 ? i32 : i64;
  if (std::is_same_v<T, bool>) return boolean;
  if (std::is_same_v<T, std::uint8_t>) return u8;
  if (std::is_same_v<T, F16>) return f16;
  if (std::is_same_v<T, BF16>) return bf16;
  if (std::is_same_v<T, float>) return f32;
  if (std::is_same_v<T, double>) return f64;
  if (std::is_same_v<T, std::complex<float>>) return c64;
  if (std::is_same_v<T, std::complex<double>>) return c128;
  return std::nullopt;
}

/// One element, with zeros above its width. A complex number's real part is its low half.
struct Bits {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  friend constexpr bool operator==(Bits, Bits) = default;
};

/// Elements one after another, as their little-endian bytes.
using Elements = std::vector<std::uint8_t>;

Bits element_at(Dtype dtype, std::span<const std::uint8_t> elements, std::size_t index);

/// How the bits of a real number, or of one part of a complex one, are divided.
struct RealFormat {
  explicit RealFormat(Dtype dtype);

  std::uint64_t pack(bool negative, std::uint64_t exponent, std::uint64_t significand) const;
  double value(std::uint64_t bits) const;

  int significand_bits;
  /// The exponent of infinities and NaNs.
  std::uint64_t top_exponent;
  std::uint64_t significand_mask;
};

/// The real part, and for a complex type the imaginary one.
std::vector<std::uint64_t> parts_of(Dtype dtype, Bits element);
Bits from_parts(Dtype dtype, std::uint64_t real, std::uint64_t imaginary);

/// The element that is exactly `number`, if there is one.
std::optional<Bits> element_equal_to(Dtype dtype, long double number);

/// Whether `bits` are those of an element: within the width, and for a `bool` 0 or 1.
bool is_element(Dtype dtype, Bits bits);

/// "1.5", "-3", "true" or "1+2i".
std::string decimal_of(Dtype dtype, Bits element);
/// "0x3e00", with two digits for each byte.
std::string hex_of(Dtype dtype, Bits element);

/// The special values of floating types, as a set of flags.
using Specials = unsigned;
namespace specials {
inline constexpr Specials nans = 1, negative_zero = 2, subnormals = 4, infinities = 8;
}

Specials specials_of(Dtype dtype, Bits element);

}  // namespace tensorlaws::detail
