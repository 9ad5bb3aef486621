#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <vector>

#include <string>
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
/// As many of the widest type have the bytes of `replayed_cells` of f32.
inline constexpr Int cells_of_any_type = replayed_cells / 4;

struct Settings {
  std::uint64_t seed = 0;
  /// For each law.
  Int cases = 2000;
  Int max_cells = generated_cells;
  Int max_replayed_cells = replayed_cells;
  bool fail_fast = false;
  /// A law that the subject could run must pass, and not merely be skipped.
  bool strict = false;
  /// No edge, invalid request or extreme argument is sent.
  bool everyday = false;
  bool isolate = true;
  /// For one step.
  Seconds deadline{10};
  /// The memory that one case may use, on top of what the subject held when it started.
  Int memory_mib = 2048;
  std::filesystem::path save = "tensorlaws-failures";
  /// Folders or files. "none" among them drops the findings that the adapter brings.
  std::vector<std::filesystem::path> known = {};
  std::optional<std::filesystem::path> replay = {};
  /// The files of `replay` are shrunk and recorded afresh.
  bool shrinks = false;
  /// The only element types to draw, by name, and the options that are pinned, as NAME=VALUE.
  std::vector<std::string> dtypes = {};
  std::vector<std::string> options = {};
  /// The user has set `cases`. Otherwise a compiler gets a count that suits it.
  bool has_cases = false;
  /// The user has set a cell budget, which then holds for huge cases too.
  bool has_max_cells = false;
  /// Cases past 2^31 cells and 2^32 bytes are drawn, and may take all the memory that there is.
  bool huge = false;
  /// The user has chosen the huge laws by name, so even a short run has them.
  bool names_huge_laws = false;

  /// A saved case is asked for by name, so it gets all the time and memory that it may have had.
  bool lifts_huge_limits() const { return huge || replay; }
};

/// Sets the budget for drawn cases, and makes room to replay any of them.
void set_max_cells(Settings& settings, Int cells);

/// `settings`, as the TENSORLAWS_* variables change them.
Settings settings_from_environment(Settings settings = {});

/// The variables that a replay needs in order to meet the limits of this run, each followed by a
/// space.
std::string variables_for_replay(const Settings& settings);

/// Each throws a `UsageError` that names `origin`, the flag or variable that gave `text`.
/// The seed "random" stays the same until `redraw_random_seed`.
std::uint64_t parse_seed(std::string_view text, std::string_view origin);
Int parse_count(std::string_view text, std::string_view origin, Int most);
Seconds parse_duration(std::string_view text, std::string_view origin);

void redraw_random_seed();

}  // namespace tensorlaws::detail
