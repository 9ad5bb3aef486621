#include <tensorlaws/core/dtype.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tensorlaws::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "elements are copied as they lie");

using DtypeKind = DtypeFacts::Kind;

int part_bits(Dtype dtype) {
  return static_cast<int>(width_of(dtype)) * (facts_of(dtype).kind == DtypeKind::complex ? 4 : 8);
}

std::optional<std::uint64_t> real_equal_to(const RealFormat& format, long double number) {
  if (number == 0) return format.pack(std::signbit(number), 0, 0);
  const int bias = static_cast<int>(format.top_exponent / 2);
  const int power = std::max(std::ilogb(number), 1 - bias);
  const long double scaled = std::ldexp(std::fabs(number), format.significand_bits - power);
  if (power > bias || scaled != std::trunc(scaled)) return std::nullopt;
  const auto digits = static_cast<std::uint64_t>(scaled);
  const bool is_normal = digits > format.significand_mask;
  return format.pack(number < 0, is_normal ? power + bias : 0, digits & format.significand_mask);
}

std::string real_text(Dtype dtype, std::uint64_t bits) {
  const double number = RealFormat(dtype).value(bits);
  std::array<char, 32> text{};
  char* const end = text.data() + text.size();
  if (part_bits(dtype) == 16) {
    std::to_chars(text.data(), end, number, std::chars_format::general, 5);
  } else if (part_bits(dtype) == 32) {
    std::to_chars(text.data(), end, static_cast<float>(number));
  } else {
    std::to_chars(text.data(), end, number);
  }
  return text.data();
}

}  // namespace

std::vector<Dtype> all_dtypes() {
  std::vector<Dtype> all;
  while (all.size() < dtype_facts.size()) all.push_back(static_cast<Dtype>(all.size()));
  return all;
}

Bits element_at(Dtype dtype, std::span<const std::uint8_t> elements, std::size_t index) {
  Bits element;
  std::memcpy(static_cast<void*>(&element), &elements[index * width_of(dtype)], width_of(dtype));
  return element;
}

RealFormat::RealFormat(Dtype dtype)
    : significand_bits(part_bits(dtype) - 1 - facts_of(dtype).exponent_bits),
      top_exponent((std::uint64_t{1} << facts_of(dtype).exponent_bits) - 1),
      significand_mask((std::uint64_t{1} << significand_bits) - 1) {}

std::uint64_t RealFormat::pack(bool negative, std::uint64_t exponent,
                               std::uint64_t significand) const {
  return ((negative ? top_exponent + 1 : 0) | exponent) << significand_bits | significand;
}

double RealFormat::value(std::uint64_t bits) const {
  const std::uint64_t exponent = bits >> significand_bits & top_exponent;
  const std::uint64_t significand = bits & significand_mask;
  const double sign = bits >> significand_bits > top_exponent ? -1 : 1;
  if (exponent == top_exponent) return std::copysign(significand == 0 ? HUGE_VAL : NAN, sign);
  const std::uint64_t digits = significand + (exponent == 0 ? 0 : significand_mask + 1);
  const int power = std::max(static_cast<int>(exponent), 1) - static_cast<int>(top_exponent / 2);
  return sign * std::ldexp(static_cast<double>(digits), power - significand_bits);
}

std::vector<std::uint64_t> parts_of(Dtype dtype, Bits element) {
  if (dtype == Dtype::c64) return {element.low & 0xffff'ffff, element.low >> 32};
  if (dtype == Dtype::c128) return {element.low, element.high};
  return {element.low};
}

Bits from_parts(Dtype dtype, std::uint64_t real, std::uint64_t imaginary) {
  if (dtype == Dtype::c64) return {real | imaginary << 32};
  return {real, dtype == Dtype::c128 ? imaginary : 0};
}

std::optional<Bits> element_equal_to(Dtype dtype, long double number) {
  if (facts_of(dtype).is_floating()) {
    const auto real = real_equal_to(RealFormat(dtype), number);
    return real ? std::optional(from_parts(dtype, *real, 0)) : std::nullopt;
  }
  const int bits = dtype == Dtype::boolean ? 1 : part_bits(dtype);
  const long double span = std::ldexp(1.0L, bits);
  const long double least = facts_of(dtype).kind == DtypeKind::signed_integer ? -span / 2 : 0;
  if (number != std::trunc(number) || number < least || number >= least + span) return std::nullopt;
  return Bits{static_cast<std::uint64_t>(number < 0 ? number + span : number)};
}

bool is_element(Dtype dtype, Bits bits) {
  const std::size_t width = dtype == Dtype::boolean ? 1 : 8 * width_of(dtype);
  return width == 128 || (bits.high == 0 && (width == 64 || bits.low >> width == 0));
}

std::string decimal_of(Dtype dtype, Bits element) {
  if (dtype == Dtype::boolean && element.low < 2) return element.low == 0 ? "false" : "true";
  if (facts_of(dtype).kind == DtypeKind::signed_integer) {
    const int spare = 64 - part_bits(dtype);
    return std::to_string(static_cast<std::int64_t>(element.low << spare) >> spare);
  }
  if (!facts_of(dtype).is_floating()) return std::to_string(element.low);
  const std::vector<std::uint64_t> parts = parts_of(dtype, element);
  if (parts.size() == 1) return real_text(dtype, parts[0]);
  const std::string imaginary = real_text(dtype, parts[1]);
  return real_text(dtype, parts[0]) + (imaginary.starts_with('-') ? "" : "+") + imaginary + 'i';
}

std::string hex_of(Dtype dtype, Bits element) {
  std::string text = "0x";
  for (std::size_t digit = 2 * width_of(dtype); digit-- > 0;)
    text += "0123456789abcdef"[(digit < 16 ? element.low : element.high) >> 4 * (digit % 16) & 15];
  return text;
}

Specials specials_of(Dtype dtype, Bits element) {
  if (!facts_of(dtype).is_floating()) return 0;
  const RealFormat format(dtype);
  const auto of_part = [&](std::uint64_t part) -> Specials {
    const std::uint64_t exponent = part >> format.significand_bits & format.top_exponent;
    const bool has_digits = (part & format.significand_mask) != 0;
    if (exponent == format.top_exponent) return has_digits ? specials::nans : specials::infinities;
    if (exponent != 0 || part == 0) return 0;
    return has_digits ? specials::subnormals : specials::negative_zero;
  };
  if (dtype == Dtype::c64) return of_part(element.low & 0xffff'ffff) | of_part(element.low >> 32);
  return of_part(element.low) | of_part(element.high);
}

}  // namespace tensorlaws::detail
