#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <ostream>
#include <span>
#include <string>

#include "runner/cases/case_file.hpp"
#include "runner/isolation/harness.hpp"

namespace tensorlaws::detail {

struct Replayed {
  /// The case's steps, and then a look at every tensor.
  Trial trial;
  Profile profile;
  Verdict verdict;
};

/// Runs one case against the reference, and against its own expectations.
Replayed replay(Harness& harness, const Case& one, Terms terms = {});

/// What a replay would send for `program`, if the subject may be sent it.
std::optional<Trial> trial_to_replay(const Harness& harness, const Program& program);

struct ReplayTally {
  Int passed = 0;
  Int failed = 0;
  Int skipped = 0;
  /// About the first saved failure that was skipped. A replay with one is not green.
  std::optional<std::string> unjudged_failure = {};
};

std::string unjudged_failure(const std::string& place, const std::string& reason);

/// Is told of each case, and why it was skipped if it was.
using ReplayWatcher = std::function<void(const Case&, const std::optional<std::string>& skipped)>;

/// Replays each file in a fresh process. Prints each failure, the skips by reason, and last the
/// line "N passed, N failed, N skipped".
ReplayTally replay_files(Harness& harness, std::span<const std::filesystem::path> paths,
                         std::ostream& out, const ReplayWatcher& watcher = {});

}  // namespace tensorlaws::detail
