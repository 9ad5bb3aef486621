#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "runner/shrink/shrink.hpp"

namespace tensorlaws::detail {

struct Report {
  std::string text;
  /// None if it could not be saved. The text then says why, and holds the case itself.
  std::optional<std::filesystem::path> file;
  /// The files that were saved beside it.
  std::vector<std::filesystem::path> others = {};
};

/// Its name and any device, safe to print.
std::string subject_in_words(const Target& target);

/// Saves the `text` of a case file, and each of `beside` with its key for an extension. The report
/// says where, and how to replay it.
Report save_for_replay(const Harness& harness, const std::string& stem, const std::string& text,
                       const std::map<std::string, std::string>& beside = {});

/// Saves `found` as a case file, and explains it.
Report save_and_report(const Counterexample& found, const Law& law, const Harness& harness);

/// As above, in the place of `file`. A `title` that is empty gives way to the usual one.
std::string save_in_place(const Counterexample& found, const std::filesystem::path& file,
                          const std::string& law, const std::string& title, const Harness& harness);

/// The command that shrinks and records `path`, safe to print.
std::string command_to_shrink(const Harness& harness, const std::filesystem::path& path);

/// Keeps each failure on disk from when it is first seen, so that a run which is killed loses none.
class UnshrunkFiles {
 public:
  /// Saves the case, unless one with its symptom is kept. Gives its report if so.
  std::optional<Report> keep(const Harness& harness, const Laws& laws, const FailedCase& failed);

  /// Removes the file that was kept for such a failure, if `report` has saved a better one.
  void supersede(const Diagnosis& diagnosis, const Report& report);

 private:
  std::vector<std::pair<Diagnosis, Report>> kept_;
};

}  // namespace tensorlaws::detail
