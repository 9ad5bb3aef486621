#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string_view>

#include <tensorlaws/core/limits.hpp>

namespace tensorlaws::detail {

using Seconds = std::chrono::duration<double>;

/// A fault in what the user gave us, or a subject that would not start. The tool exits 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The default cell budgets. A saved case may come from a run with a larger one.
inline constexpr Int generated_cells = 1 << 20;
inline constexpr Int replayed_cells = 1 << 24;

struct Settings {
  std::uint64_t seed = 0;
  /// For each law.
  Int cases = 2000;
  /// For each law. Where it is set, `cases` is ignored.
  std::optional<Seconds> time = {};
  Int max_cells = generated_cells;
  Int max_replayed_cells = replayed_cells;
  bool fail_fast = false;
  bool isolate = true;
  Seconds deadline{10};
  /// What a subject may allocate after it has started.
  Int memory_mib = 2048;
  std::filesystem::path save = "tensorlaws-failures";
  /// A folder, or "none".
  std::optional<std::filesystem::path> known = {};
  std::optional<std::filesystem::path> replay = {};
};

/// `settings`, as the TENSORLAWS_* variables change them.
Settings settings_from_environment(Settings settings = {});

/// Each throws a `UsageError` that names `origin`, the flag or variable that gave `text`.
/// The seed "random" is drawn once in a process.
std::uint64_t parse_seed(std::string_view text, std::string_view origin);
Int parse_count(std::string_view text, std::string_view origin, Int most);
Seconds parse_duration(std::string_view text, std::string_view origin);

}  // namespace tensorlaws::detail
