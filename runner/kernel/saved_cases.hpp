#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runner/kernel/causes.hpp"
#include "runner/kernel/check.hpp"
#include "runner/shrink/saved_report.hpp"

// The files of a kernel check: writing a failure, and running one again.
namespace tensorlaws::detail {

/// A failure, with all that a replay needs in order to meet it.
struct KernelFinding {
  KernelCause cause;
  /// Where the run met it.
  std::string origin = {};
  std::vector<KernelDraw> earlier = {};
  Int repeats = 1;
  /// It showed in just the same way in a fresh process.
  bool is_stable = false;
  /// Cases that meet its cause, and passed. Without the list it would excuse nothing.
  std::optional<std::vector<KernelDraw>> worked = {};
  /// How many such cases were seen, by the octave of their cells.
  std::map<Int, Int> worked_by_size = {};
  Report saved = {};

  std::string file_text(const Harness& harness) const;
  /// Its new file takes the place of any that it had.
  void save(const Harness& harness, std::string_view suffix = {});
  void remove_file() const;
};

struct ReplayedDraw {
  Attempt attempt = {};
  /// Why a pass shows nothing.
  std::optional<std::string> misfit = {};
};

/// Runs a saved case. None if it is for another test.
std::optional<ReplayedDraw> replay_case(Attempts& attempts, const BodyCheck& check,
                                        const Case& one);

/// Why `again` was not the case that `saved` describes, if so.
std::optional<std::string> misfit(const KernelDraw& saved, const Attempt& again);

struct ReplayedFile {
  std::filesystem::path path;
  /// Its last case. The others are its history.
  Case saved;
  ReplayedDraw replayed;
};

/// Runs each file at or below `path` that is for this very check.
std::vector<ReplayedFile> replay_own_files(Attempts& attempts, const BodyCheck& check,
                                           const std::filesystem::path& path);

TestOutcome replay_body(Attempts& attempts, const BodyCheck& check,
                        const std::filesystem::path& path);

}  // namespace tensorlaws::detail
