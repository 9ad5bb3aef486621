#include "runner/explain/difference.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tensorlaws/reference/steps.hpp>

namespace tensorlaws::detail {
namespace {

constexpr std::size_t most_rows = 16;
constexpr std::size_t most_columns = 16;
constexpr std::size_t widest_line = 96;

std::string short_form(F32 value) {
  const std::string both = to_string(value);
  return std::isnan(value.value()) ? fmt::format("0x{:08x}", value.bits())
                                   : both.substr(0, both.find(' '));
}

}  // namespace

std::string bracketed(const Ints& integers) {
  return fmt::format("[{}]", fmt::join(integers, ", "));
}

std::string first_difference(const Ints& dims, std::span<const F32> expected,
                             std::span<const F32> seen) {
  if (seen.size() != expected.size() || std::ssize(seen) != cell_count(dims)) {
    return fmt::format("expected {} cells, got {}", expected.size(), seen.size());
  }
  const auto [wanted, got] = std::ranges::mismatch(expected, seen);
  if (wanted == expected.end()) return "no cell differs";
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < seen.size(); ++i) wrong += seen[i] != expected[i] ? 1 : 0;
  return fmt::format("at {} expected {}, got {}; {} of {} cells differ{}",
                     bracketed(coordinate_of(dims, wanted - expected.begin())), to_string(*wanted),
                     to_string(*got), wrong, seen.size(), wrong == 1 ? "s" : "");
}

std::string grids(const Ints& dims, std::span<const F32> expected, std::span<const F32> seen) {
  if (seen.size() < 2 || seen.size() != expected.size() || std::ssize(seen) != cell_count(dims))
    return {};
  const auto columns = static_cast<std::size_t>(dims.back());
  if (columns > most_columns || seen.size() / columns > most_rows) return {};

  std::size_t width = 0;
  for (const auto cells : {expected, seen}) {
    for (const F32 cell : cells) width = std::max(width, short_form(cell).size());
  }
  std::vector<std::string> left{"expected"};
  std::vector<std::string> right{"got (* is wrong)"};
  const std::size_t plane = dims.size() > 2 ? columns * dims[dims.size() - 2] : seen.size();
  for (std::size_t i = 0; i < seen.size(); ++i) {
    const std::size_t new_rows = (i % columns == 0 ? 1 : 0) + (i > 0 && i % plane == 0 ? 1 : 0);
    left.resize(left.size() + new_rows);
    right.resize(left.size());
    left.back() += fmt::format(" {:>{}} ", short_form(expected[i]), width);
    right.back() +=
        fmt::format(" {:>{}}{}", short_form(seen[i]), width, seen[i] == expected[i] ? ' ' : '*');
  }

  const std::size_t half = std::max(left.front().size(), left.back().size()) + 4;
  std::vector<std::string> lines = left;
  if (2 * half > widest_line) {
    lines.insert(lines.end(), right.begin(), right.end());
  } else {
    for (std::size_t row = 0; row < lines.size(); ++row) {
      lines[row] = fmt::format("{:<{}}{}", left[row], half, right[row]);
    }
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace tensorlaws::detail
