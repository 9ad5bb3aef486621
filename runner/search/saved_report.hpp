#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "runner/search/shrink.hpp"

namespace tensorlaws::detail {

/// How often a replay runs a case that has not been seen to fail alone.
inline constexpr Int repeats_while_in_doubt = 100;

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

/// Keeps each failure on disk from when it is first seen, so that a run which is killed loses none.
class UnshrunkFiles {
 public:
  /// Saves the case, unless one with its signature is kept. Gives its report if so.
  std::optional<Report> keep(const Harness& harness, const Laws& laws, const Sighting& sighting);

  /// Removes the file that was kept for `signature`, if `report` has saved a better one.
  void supersede(const Signature& signature, const Report& report);

 private:
  std::map<Signature, Report> kept_;
};

}  // namespace tensorlaws::detail
