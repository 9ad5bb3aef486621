#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runner/isolation/harness.hpp"
#include "runner/search/coverage.hpp"

namespace tensorlaws::detail {

/// A pass on so few cells shows little.
inline constexpr Int trivial_cells = 4;

/// Enough to generate a case again.
struct CaseId {
  std::size_t law = 0;
  Int index = 0;
};

/// A case that failed, before it is shrunk.
struct FailedCase {
  Diagnosis diagnosis;
  CaseId id;
  /// Where it showed, and how.
  std::size_t step = 0;
  std::string summary = {};
  /// What the subject printed, if it died.
  std::string last_words = {};
  /// What its process had run before it.
  std::vector<CaseId> history = {};
  /// It failed again, as the first case of a fresh process.
  bool fails_alone = false;
};

/// For each symptom, the first failure on the plainest request: the least demanding, and then the
/// one with the fewest traits. What a defect does not need is then seldom saved with it.
class PlainestFailures {
 public:
  /// Whether `add` would keep a failure with that diagnosis.
  bool is_news(const Diagnosis& diagnosis) const;
  void add(const FailedCase& failed);
  const std::vector<FailedCase>& all() const { return all_; }

 private:
  std::vector<FailedCase> all_;
};

/// What the subject made of the cases of some class that it was sent.
struct Share {
  Int sent = 0;
  Int run = 0;
  Int passed = 0;
};

/// In how many cases an operation stood.
struct OperationTally {
  /// With a valid request that was judged, and with an invalid one.
  Int judged = 0;
  Int refusals = 0;
  Int skipped = 0;
  Seconds time{};
  /// `judged`, by `Dtype`.
  std::array<Int, dtype_facts.size()> by_type{};
};

struct LawResult {
  /// Why the law could not run at all.
  std::optional<std::string> obstacle;
  Int passed = 0;
  Int failed = 0;
  /// Cases by reason, and by the known finding's title.
  std::map<std::string, Int> skipped;
  std::map<std::string, Int> known;
  /// The skipped cases that the profile or the settings kept from being drawn.
  Int undrawn = 0;
  /// Why a huge law has not checked all that it should, if so.
  std::optional<std::string> unchecked;
  /// That is for want of time or memory.
  bool has_run_short = false;
  /// Of the cases that have a tensor of more than a few cells.
  Share substantial;
  /// Of the cases that were not skipped.
  Coverage coverage;
  /// The types and options of the cases that the subject declined.
  Traits declined;
  /// By `Op::index()`.
  std::array<OperationTally, op_count> operations{};
  PlainestFailures plainest;
  /// Those that no finding excuses.
  std::vector<FailedCase> failures;
  /// What the failures so far have cost. A law ends once that is enough.
  Int trouble = 0;

  void count_skip(const std::string& reason);
  /// For a case that was not sent, since it would meet the finding with that title.
  void count_avoided(const Trial& trial, const std::string& title);
  void count_case(const Trial& trial, const Scope& scope, const Verdict& verdict);

  Int run() const { return passed + failed + known_cases(); }
  Int sent() const { return run() + skipped_cases() - undrawn; }
  Int skipped_cases() const;
  Int known_cases() const;

  /// Why a law with no failure has not passed either, if so.
  std::optional<std::string> shortfall() const;
  bool has_passed() const { return failed == 0 && !shortfall(); }
  /// "passed", "failed" or "skipped".
  std::string_view status() const;
};

/// The counts of all the laws, added up.
LawResult total_of(std::span<const LawResult> results);

}  // namespace tensorlaws::detail
