#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runner/search/known_findings.hpp"
#include "runner/search/law.hpp"
#include "runner/shrink/counterexample.hpp"

// The files of known findings, and how each stands today.
namespace tensorlaws::detail {

/// A failure that the replay of a finding met, and that no finding answers for.
struct Breach {
  Counterexample found;
  /// The case that worked when the finding was recorded. None for the finding's own.
  std::optional<Program> worked = {};
};

struct FindingFile {
  enum class State {
    holds,
    mended,
    /// Its case fails in another way.
    changed,
    /// The subject cannot run its case.
    skipped,
    /// Its case is larger than any of this run.
    dormant,
    /// Its file says too little.
    unrecorded,
  };

  std::filesystem::path path;
  std::string title;
  /// It came with the adapter, so it is not the user's to remove.
  bool is_shipped = false;
  State state = State::holds;
  /// Why it excuses nothing, or what else has changed since it was recorded.
  std::string note = {};
  OpSet operations = {};
  std::vector<Breach> breaches = {};

  bool fails_a_strict_run() const { return state == State::mended && !is_shipped; }

  /// Whether the test of `law` answers for the breaches.
  bool concerns(const Law& law, const LawResult& result) const;
};

struct FindingFiles {
  std::vector<FindingFile> files;
  /// Those that hold.
  KnownFindings known;

  std::vector<std::string> notes(std::initializer_list<FindingFile::State> states) const;
  std::vector<std::string> notes() const;
};

/// Throws a `UsageError` if a folder of findings is missing.
void require_findings(const Settings& settings);

/// Replays each finding that the settings name or the adapter brings, and the cases that it keeps.
FindingFiles findings_for(Harness& harness);

}  // namespace tensorlaws::detail
