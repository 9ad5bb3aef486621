#include <tensorlaws/core/encoding.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

#include <tensorlaws/core/values.hpp>

namespace tensorlaws::detail {
namespace {

/// A cell, taken apart.
struct Sort {
  explicit Sort(F32 cell)
      : negative(cell.bits() >> 31 != 0),
        exponent(cell.bits() >> 23 & 0xff),
        significand(cell.bits() & 0x7f'ffff),
        noise(scramble(cell.bits())) {
    const bool is_small = exponent >= 127 && exponent <= 150;
    if (is_small && (significand << (exponent - 127) & 0x7f'ffff) == 0)
      whole = (significand | 0x80'0000) >> (150 - exponent);
  }

  bool is_extreme() const {
    return (exponent == 1 && significand == 0) || (exponent == 254 && significand == 0x7f'ffff);
  }

  bool negative;
  std::uint32_t exponent;
  std::uint32_t significand;
  std::uint64_t noise;
  /// Its magnitude, if that is a whole number below 2^24. Otherwise 0.
  std::uint32_t whole = 0;
};

/// A narrow type counts up to a prime and starts again, so that two cells never agree for being
/// 256 or 65,536 places apart.
std::uint64_t counted(Dtype dtype, std::uint32_t whole) {
  using enum Dtype;
  if (dtype == i8) return 1 + (whole - 1) % 127;
  if (dtype == u8 || dtype == bf16) return 1 + (whole - 1) % 251;
  if (dtype == f16) return 1 + (whole - 1) % 2'039;
  return dtype == i16 ? 1 + (whole - 1) % 32'749 : whole;
}

std::uint64_t integer_for(Dtype dtype, const Sort& cell) {
  const std::uint64_t top = std::uint64_t{1} << (8 * width_of(dtype) - 1);
  const std::uint64_t past_float = (1 << 24) + 1;
  const std::uint64_t past_double = (std::uint64_t{1} << 53) + 1;
  // The ends of the range, what a float or a double would round, and what either takes for a NaN.
  const std::array hard{top,
                        top - 1,
                        top + 1,
                        ~std::uint64_t{0},
                        past_float,
                        -past_float,
                        past_double,
                        -past_double,
                        top >> 32,
                        top >> 31,
                        top - (top >> 8) + 1,
                        top - (top >> 11) + 1};
  std::uint64_t bits = cell.noise;
  if (cell.whole != 0) {
    bits = cell.negative ? -counted(dtype, cell.whole) : counted(dtype, cell.whole);
  } else if (cell.exponent == 0 && cell.significand == 0) {
    bits = cell.negative ? top : 0;
  } else if (cell.exponent == 0 || cell.exponent == 255 || cell.is_extreme()) {
    bits = hard.at(cell.noise % hard.size());
  }
  return bits & (2 * top - 1);
}

std::uint64_t real_for(Dtype dtype, const RealFormat& format, const Sort& cell) {
  const std::uint64_t mask = format.significand_mask;
  if (cell.whole != 0) {
    const std::uint64_t number = counted(dtype, cell.whole);
    const int power = static_cast<int>(std::bit_width(number)) - 1;
    return format.pack(cell.negative, format.top_exponent / 2 + power,
                       number << (format.significand_bits - power) & mask);
  }
  std::uint64_t exponent = 1 + (cell.noise >> 52) % (format.top_exponent - 1);
  if (cell.exponent <= 1) exponent = cell.exponent;
  if (cell.exponent >= 254) exponent = format.top_exponent - (255 - cell.exponent);

  // The highest bit tells a quiet NaN from a signalling one.
  const std::uint64_t highest = cell.significand >> 22 != 0 ? mask / 2 + 1 : 0;
  std::uint64_t significand = highest | (cell.noise & mask / 2);
  if (cell.exponent == 0 || cell.exponent == 255) significand |= 1;
  if ((cell.significand & 0x3f'ffff) <= 1) significand = highest | (cell.significand & 1);
  if (cell.significand == 0x7f'ffff) significand = mask;
  return format.pack(cell.negative, exponent, significand);
}

/// It differs from the real part, and brings in no other sort of special value.
Sort imaginary_part_of(Sort cell) {
  if (cell.exponent != 0 || cell.significand != 0) cell.negative = !cell.negative;
  cell.noise = scramble(cell.noise);
  if (cell.exponent == 255 && cell.noise % 2 == 0) cell.exponent = 128;
  return cell;
}

}  // namespace

Bits element_for(Dtype dtype, F32 cell) {
  if (dtype == Dtype::f32) return {cell.bits()};
  const Sort sort(cell);
  if (dtype == Dtype::boolean) return {cell.bits() << 1 == 0 ? 0 : sort.noise >> 63};
  if (!facts_of(dtype).is_floating()) return {integer_for(dtype, sort)};
  const RealFormat format(dtype);
  const std::uint64_t real = real_for(dtype, format, sort);
  if (facts_of(dtype).kind == DtypeFacts::Kind::real) return {real};
  return from_parts(dtype, real, real_for(dtype, format, imaginary_part_of(sort)));
}

namespace {

/// One loop for each type, in which all that depends on the type is a constant.
template <Dtype dtype>
[[gnu::flatten]] void encode(std::span<const F32> cells, std::uint8_t* bytes) {
  for (const F32 cell : cells) {
    const Bits bits = element_for(dtype, cell);
    std::memcpy(bytes, &bits, width_of(dtype));
    bytes += width_of(dtype);
  }
}

constexpr auto encoders = []<std::size_t... Type>(std::index_sequence<Type...>) {
  return std::array{&encode<static_cast<Dtype>(Type)>...};
}(std::make_index_sequence<dtype_facts.size()>());

}  // namespace

Bits Encoding::element(F32 cell) const {
  // The sign goes to the lowest place, which is free in an even cell.
  const std::size_t place = std::size_t{(cell.bits() & 0x7fff'ffff) | cell.bits() >> 31} - 2;
  const bool is_listed = place < listed_.size() && cell.bits() % 2 == 0;
  return is_listed ? listed_[place] : element_for(dtype_, cell);
}

Elements Encoding::elements(std::span<const F32> cells) const {
  if (dtype_ == Dtype::f32) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(cells.data());
    return {first, first + cells.size_bytes()};
  }
  const std::size_t width = width_of(dtype_);
  Elements bytes(cells.size() * width);
  if (listed_.empty()) {
    encoders.at(static_cast<std::size_t>(dtype_))(cells, bytes.data());
    return bytes;
  }
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Bits bits = element(cells[i]);
    std::memcpy(&bytes[i * width], &bits, width);
  }
  return bytes;
}

std::optional<F32> Encoding::list(Bits element) {
  if (dtype_ == Dtype::f32) return F32::from_bits(static_cast<std::uint32_t>(element.low));
  if (listed_.size() == most_listed) return std::nullopt;
  const auto place = static_cast<std::uint32_t>(listed_.size() + 2);
  listed_.push_back(element);
  return F32::from_bits((place & ~1U) | place << 31);
}

}  // namespace tensorlaws::detail
