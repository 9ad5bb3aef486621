#include <tensorlaws/core/f32.hpp>

#include <array>
#include <charconv>
#include <cstdio>
#include <ostream>

namespace tensorlaws {

std::string to_string(F32 value) {
  std::array<char, 32> decimal{};
  std::to_chars(decimal.data(), decimal.data() + decimal.size(), value.value());
  std::array<char, 16> bits{};
  std::snprintf(bits.data(), bits.size(), " (0x%08x)", value.bits());
  return std::string(decimal.data()) + bits.data();
}

std::ostream& operator<<(std::ostream& out, F32 value) { return out << to_string(value); }

}  // namespace tensorlaws
