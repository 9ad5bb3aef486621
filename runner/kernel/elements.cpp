#include "runner/kernel/elements.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <span>

#include <fmt/format.h>

#include <tensorlaws/core/encoding.hpp>
#include <tensorlaws/core/values.hpp>

#include "runner/explain/difference.hpp"
#include "runner/support/settings.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

/// The types that only a kernel check has.
constexpr std::array<std::pair<std::string_view, std::size_t>, 4> further_types{
    {{"u16", 2}, {"u32", 4}, {"f8e4m3", 1}, {"f8e5m2", 1}}};

/// A type of the user's may wrap a float of its size, and the floats' hard values suit integers
/// too.
Dtype table_for(const Element& element) {
  using enum Dtype;
  constexpr std::array by_size{u8, u8, f16, i32, f32, i64, i64, i64, f64};
  const std::size_t size = element.value_bytes.size();
  if (element.name.starts_with('u')) return size == 2 ? i16 : size == 4 ? i32 : i64;
  return element.dtype.value_or(size < by_size.size() ? by_size.at(size) : c128);
}

bool is_byte_float(const Element& element) { return element.name.starts_with("f8"); }

/// f8e4m3 has no infinity, and its only NaNs have every bit but the sign set.
double byte_float_value(const Element& element, unsigned bits) {
  if (element.name == "f8e5m2") return RealFormat(Dtype::f16).value(bits << 8);
  const int exponent = static_cast<int>(bits >> 3 & 15);
  const double size = (bits & 127) == 127 ? NAN
                                          : std::ldexp((bits & 7) + (exponent == 0 ? 0 : 8),
                                                       std::max(exponent, 1) - 10);
  return std::copysign(size, bits < 128 ? 1 : -1);
}

unsigned byte_float_for(const Element& element, F32 cell) {
  const unsigned sign = cell.bits() >> 31 << 7;
  const auto noise = static_cast<unsigned>(scramble(cell.bits()) >> 40);
  const bool has_infinity = element.name == "f8e5m2";
  switch (std::fpclassify(cell.value())) {
    case FP_ZERO:
      return sign;
    case FP_SUBNORMAL:
      return sign | (1 + noise % 3);
    case FP_INFINITE:
      return sign | (has_infinity ? 0x7c : 0x7e);
    case FP_NAN:
      return sign | (has_infinity ? 0x7d + noise % 3 : 0x7f);
    default:  // These are normal in both types.
      return sign | static_cast<unsigned>(8 + element_for(Dtype::i32, cell).low % 113);
  }
}

Bits bits_at(const Element& element, const std::byte* place) {
  Bits bits;
  std::memcpy(static_cast<void*>(&bits), place, std::min(element.size, sizeof bits));
  return bits;
}

std::optional<Bits> bits_equal_to(const Element& element, long double number) {
  if (is_byte_float(element)) {
    for (unsigned bits = 0; bits < 256; ++bits) {
      const double value = byte_float_value(element, bits);
      const bool is_equal = std::isnan(number) ? (bits & 127) == 127 : value == number;
      if (is_equal && std::signbit(value) == std::signbit(number)) return Bits{bits};
    }
    return std::nullopt;
  }
  if (!element.dtype) {
    const bool fits = number >= 0 && number <= static_cast<long double>(range_of(element).second);
    return fits ? element_equal_to(Dtype::i64, number) : std::nullopt;
  }
  if (std::isfinite(number)) return element_equal_to(*element.dtype, number);
  if (!facts_of(*element.dtype).is_floating()) return std::nullopt;
  const RealFormat format(*element.dtype);
  const std::uint64_t digits = std::isnan(number) ? format.significand_mask / 2 + 1 : 0;
  return from_parts(*element.dtype, format.pack(std::signbit(number), format.top_exponent, digits),
                    0);
}

}  // namespace

Element element_named(std::string_view name) {
  const auto whole = [](Element element) {
    element.value_bytes.resize(element.size);
    std::iota(element.value_bytes.begin(), element.value_bytes.end(), 0);
    return element;
  };
  std::string names;
  for (const Dtype dtype : all_dtypes()) {
    if (name_of(dtype) == name) return whole({width_of(dtype), {}, dtype});
    names += fmt::format(" {}", name_of(dtype));
  }
  for (const auto& [further, size] : further_types) {
    if (further == name) return whole({size, {}, {}, std::string(name)});
    names += fmt::format(" {}", further);
  }
  throw UsageError(fmt::format("{} is not one of the types:{}", in_quotes(name), names));
}

std::string type_name(const Element& element) {
  if (element.dtype) return std::string(name_of(*element.dtype));
  return element.name.empty() ? fmt::format("{}-byte elements", element.size) : element.name;
}

void put_value(const Element& element, F32 cell, std::byte* place) {
  const Bits bits = is_byte_float(element) ? Bits{byte_float_for(element, cell)}
                                           : element_for(table_for(element), cell);
  for (std::size_t k = 0; k < element.value_bytes.size(); ++k) {
    std::uint64_t word = k < 8 ? bits.low : bits.high;
    if (k >= 16 && cell != F32{}) word = scramble(bits.low + k / 8);
    place[element.value_bytes[k]] = static_cast<std::byte>(word >> 8 * (k % 8));
  }
}

bool put_number(const Element& element, long double number, std::byte* place) {
  const auto bits = bits_equal_to(element, number);
  if (bits) std::memcpy(place, &*bits, element.size);
  return bits.has_value();
}

std::byte poison_byte(bool is_second) { return std::byte(is_second ? 0x5a : 0xa5); }

void put_poison(const Element& element, bool is_second, std::byte* place) {
  const std::byte mask(element.dtype == Dtype::boolean ? std::byte{1} : std::byte{0xff});
  std::fill_n(place, element.size, poison_byte(is_second) & mask);
}

bool same_value(const Element& element, const std::byte* a, const std::byte* b) {
  return std::ranges::all_of(element.value_bytes, [&](std::size_t k) { return a[k] == b[k]; });
}

std::string value_text(const Element& element, const std::byte* place) {
  const Bits bits = bits_at(element, place);
  if (element.dtype) return element_text(*element.dtype, bits);
  if (is_byte_float(element))
    return fmt::format("{} ({:#04x})", byte_float_value(element, bits.low & 255), bits.low);
  if (!element.name.empty()) return fmt::format("{0} ({0:#0{1}x})", bits.low, 2 + 2 * element.size);
  std::string text = "the bytes";
  for (const std::size_t k : element.value_bytes)
    text += fmt::format(" {:02x}", static_cast<int>(place[k]));
  return text;
}

Specials specials_of(const Element& element, const std::byte* place) {
  const Bits bits = bits_at(element, place);
  if (element.name == "f8e5m2") return specials_of(Dtype::f16, {bits.low << 8});
  if (element.name != "f8e4m3") return element.dtype ? specials_of(*element.dtype, bits) : 0;
  const std::uint64_t size = bits.low & 127;
  if (size == 0) return bits.low == 0 ? 0 : specials::negative_zero;
  return size < 8 ? specials::subnormals : size == 127 ? specials::nans : 0;
}

std::pair<Int, Int> range_of(const Element& element) {
  using Kind = DtypeFacts::Kind;
  const Kind kind = element.dtype                   ? facts_of(*element.dtype).kind
                    : element.name.starts_with('u') ? Kind::unsigned_integer
                                                    : Kind::real;
  if (kind == Kind::boolean) return {0, 1};
  if (kind != Kind::signed_integer && kind != Kind::unsigned_integer)
    throw UsageError(fmt::format("{} is not an integer type", type_name(element)));
  const Int half = std::numeric_limits<Int>::max() >> (64 - 8 * element.size);
  if (kind == Kind::signed_integer) return {-half - 1, half};
  return {0, element.size == 8 ? half : 2 * half + 1};
}

}  // namespace tensorlaws::detail
