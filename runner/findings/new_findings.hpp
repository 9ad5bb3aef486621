#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "runner/findings/finding_files.hpp"
#include "runner/findings/survey.hpp"
#include "runner/shrink/saved_report.hpp"

namespace tensorlaws::detail {

/// The new defects of a run: one entry for each cause, which is recorded and saved as it is made.
/// Between them, the files excuse every failure that the run met.
class NewFindings {
 public:
  struct Entry {
    Counterexample found;
    std::string law;
    Report report;
  };

  /// Recording draws on `every_law`, whichever the run has chosen.
  NewFindings(const FindingFiles& findings, const Laws& every_law)
      : findings_(findings), every_law_(every_law), known_(findings.known) {}

  const std::deque<Entry>& entries() const { return entries_; }

  /// Failures that bear on what the entries will excuse.
  void note(std::span<const FailedCase> failed) {
    seen_.insert(seen_.end(), failed.begin(), failed.end());
  }

  /// The entry that answers for such a failure, if any does.
  std::optional<std::size_t> entry_for(const Diagnosis& diagnosis) const;

  /// Gives the entry for `found`, which is shrunk. It may be an earlier one.
  std::size_t enter(Harness& harness, Counterexample found, const Law& law);

  /// Makes an entry for each cause among the failures so far that has none. `laws` are those which
  /// drew them. Gives the new entries.
  std::vector<std::size_t> follow_up(Harness& harness, const Laws& laws);

  /// The law under which to report the breaches of `finding`: one on its operation.
  const Law& law_for(const FindingFile& finding, const Laws& chosen) const;

  /// Gives the entries that answer for the breaches of `finding`.
  std::vector<std::size_t> enter_breaches(Harness& harness, const FindingFile& finding,
                                          const Law& law);

 private:
  struct Stray {
    Trial trial;
    Diagnosis diagnosis;
    Law law;
  };

  std::size_t add(Harness& harness, Counterexample found, const Law& law, bool is_breach);
  std::optional<std::size_t> entry_for(const Breach& breach) const;
  std::optional<std::size_t> entry_of(const KnownFinding* finding) const;
  void look_into(Harness& harness, const Stray& stray);

  const FindingFiles& findings_;
  const Laws& every_law_;
  /// The findings that hold, and then the entries that are recorded.
  KnownFindings known_;
  std::vector<std::size_t> entry_by_finding_;
  std::map<const Breach*, std::size_t> entry_by_breach_;
  std::deque<Entry> entries_;
  std::vector<FailedCase> seen_;
  std::size_t followed_ = 0;
  std::deque<Stray> strays_;
  /// The failures that were looked into, and led to no entry.
  std::vector<Diagnosis> dead_ends_;
};

}  // namespace tensorlaws::detail
