#include "sdk/cpp/kernel/element_values.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>

#include <fmt/format.h>

#include <tensorlaws/core/encoding.hpp>
#include <tensorlaws/core/values.hpp>

#include "runner/explain/difference.hpp"

namespace tensorlaws::detail {
namespace {

/// A type of the user's may wrap a float of its size, and the floats' hard values suit integers
/// too.
Dtype table_for(const Element& element) {
  using enum Dtype;
  constexpr std::array by_size{u8, u8, f16, i32, f32, i64, i64, i64, f64};
  const std::size_t size = element.value_bytes.size();
  return element.dtype.value_or(size < by_size.size() ? by_size.at(size) : c128);
}

}  // namespace

void put_value(const Element& element, F32 cell, std::byte* place) {
  const Bits bits = element_for(table_for(element), cell);
  for (std::size_t k = 0; k < element.value_bytes.size(); ++k) {
    std::uint64_t word = k < 8 ? bits.low : bits.high;
    if (k >= 16 && cell != F32{}) word = scramble(bits.low + k / 8);
    place[element.value_bytes[k]] = static_cast<std::byte>(word >> 8 * (k % 8));
  }
}

void put_unlike(const Element& element, const std::byte* other, std::byte* place) {
  const auto change = static_cast<std::byte>(element.is_bool ? 0x01 : 0xa5);
  for (const std::size_t k : element.value_bytes) place[k] = other[k] ^ change;
}

bool same_value(const Element& element, const std::byte* a, const std::byte* b) {
  return std::ranges::all_of(element.value_bytes, [&](std::size_t k) { return a[k] == b[k]; });
}

std::string value_text(const Element& element, const std::byte* place) {
  if (const auto dtype = element.dtype) {
    const std::span bytes(reinterpret_cast<const std::uint8_t*>(place), element.size);
    return element_text(*dtype, element_at(*dtype, bytes, 0));
  }
  std::string text = "the bytes";
  for (const std::size_t k : element.value_bytes)
    text += fmt::format(" {:02x}", static_cast<int>(place[k]));
  return text;
}

}  // namespace tensorlaws::detail
