#include "runner/explain/difference.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tensorlaws/reference/steps.hpp>

namespace tensorlaws::detail {
namespace {

constexpr std::size_t most_rows = 16;
constexpr std::size_t most_columns = 16;
constexpr std::size_t widest_line = 96;

std::string short_form(Dtype dtype, Bits element) {
  const bool is_nan = (specials_of(dtype, element) & specials::nans) != 0;
  return is_nan ? hex_of(dtype, element) : decimal_of(dtype, element);
}

std::vector<Bits> one_by_one(Dtype dtype, const Elements& elements) {
  std::vector<Bits> list(elements.size() / width_of(dtype));
  for (std::size_t i = 0; i < list.size(); ++i) list[i] = element_at(dtype, elements, i);
  return list;
}

}  // namespace

std::string bracketed(const Ints& integers) {
  return fmt::format("[{}]", fmt::join(integers, ", "));
}

std::string element_text(Dtype dtype, Bits element) {
  return fmt::format("{} ({})", decimal_of(dtype, element), hex_of(dtype, element));
}

std::string first_difference(Dtype dtype, const Ints& dims, const Elements& expected_bytes,
                             const Elements& seen_bytes, const Ints& samples) {
  const std::vector<Bits> expected = one_by_one(dtype, expected_bytes);
  const std::vector<Bits> seen = one_by_one(dtype, seen_bytes);
  if (seen.size() != expected.size() || (samples.empty() && std::ssize(seen) != cell_count(dims))) {
    return fmt::format("expected {} cells, got {}", expected.size(), seen.size());
  }
  const auto [wanted, got] = std::ranges::mismatch(expected, seen);
  if (wanted == expected.end()) return "no cell differs";
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < seen.size(); ++i) wrong += seen[i] != expected[i] ? 1 : 0;
  const Int place = wanted - expected.begin();
  return fmt::format("at {} expected {}, got {}; {} of {} {} differ{}",
                     bracketed(coordinate_of(dims, samples.empty() ? place : samples[place])),
                     element_text(dtype, *wanted), element_text(dtype, *got), wrong, seen.size(),
                     samples.empty() ? "cells" : "samples", wrong == 1 ? "s" : "");
}

std::string grids(Dtype dtype, const Ints& dims, const Elements& expected_bytes,
                  const Elements& seen_bytes) {
  const std::vector<Bits> expected = one_by_one(dtype, expected_bytes);
  const std::vector<Bits> seen = one_by_one(dtype, seen_bytes);
  if (seen.size() < 2 || seen.size() != expected.size() || std::ssize(seen) != cell_count(dims))
    return {};
  const auto columns = static_cast<std::size_t>(dims.back());
  if (columns > most_columns || seen.size() / columns > most_rows) return {};

  std::size_t width = 0;
  for (const auto& cells : {expected, seen}) {
    for (const Bits cell : cells) width = std::max(width, short_form(dtype, cell).size());
  }
  std::vector<std::string> left{"expected"};
  std::vector<std::string> right{"got (* is wrong)"};
  const std::size_t plane = dims.size() > 2 ? columns * dims[dims.size() - 2] : seen.size();
  for (std::size_t i = 0; i < seen.size(); ++i) {
    const std::size_t new_rows = (i % columns == 0 ? 1 : 0) + (i > 0 && i % plane == 0 ? 1 : 0);
    left.resize(left.size() + new_rows);
    right.resize(left.size());
    left.back() += fmt::format(" {:>{}} ", short_form(dtype, expected[i]), width);
    right.back() += fmt::format(" {:>{}}{}", short_form(dtype, seen[i]), width,
                                seen[i] == expected[i] ? ' ' : '*');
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
