#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/cases/case_file.hpp"
#include "runner/isolation/harness.hpp"

namespace tensorlaws::detail {

/// The trait of a defect that shows in whichever operation meets it.
inline const std::string any_operation = "any operation";
/// The trait of a defect that needs what earlier requests left behind, such as a stale cache.
inline const std::string earlier_requests = "earlier requests";

/// The failures that one recorded finding answers for.
class KnownFinding {
 public:
  /// `own` is how the finding's case fails today.
  KnownFinding(std::string title, const SavedFailure& saved, Diagnosis own);

  const std::string& title() const { return title_; }

  /// It kills or hangs the subject, and so may corrupt memory where it seems to pass.
  bool is_avoided() const { return is_avoided_; }

  /// No trait of one request tells its failures from others, so only a fresh process can.
  bool needs_earlier_requests() const { return needs_earlier_requests_; }

  bool covers(const Diagnosis& diagnosis) const;

  /// Whether a step of `trial` is a request like the finding's own.
  bool is_met_by(const Trial& trial, const Profile& profile) const;

  /// Whether this is why the case with that digest, which once worked, now fails.
  bool breaks(const std::string& digest) const { return breaks_.contains(digest); }

 private:
  std::string title_;
  Diagnosis own_;
  std::vector<FailureKind> kinds_;
  Traits traits_;
  std::set<std::string> breaks_;
  bool in_any_operation_;
  bool needs_earlier_requests_;
  bool is_avoided_;
};

/// Real defects that their owner has not fixed. A failure that one explains does not fail a run.
class KnownFindings {
 public:
  void add(KnownFinding finding) { findings_.push_back(std::move(finding)); }
  const std::vector<KnownFinding>& all() const { return findings_; }

  const KnownFinding* excuse(const Diagnosis& diagnosis) const;

  /// As above, or else the finding that gives the same wrong result through plainer operations.
  const KnownFinding* excuse(Harness& harness, const Trial& trial, const Failure& failure,
                             const Diagnosis& diagnosis) const;

  /// The finding for which a case that once worked now fails, if there is one.
  const KnownFinding* excuse(const Program& worked) const;

  /// The finding for which `trial` must not be sent, if there is one. One that needs no earlier
  /// request comes first.
  const KnownFinding* avoids(const Trial& trial, const Profile& profile) const;

  /// `trial` in plainer operations, with its failure, if it then goes wrong in just the same way.
  std::optional<std::pair<Trial, Failure>> alike_when_respelt(
      Harness& harness, const Trial& trial, const Failure& failure,
      std::optional<std::size_t> only = {}) const;

 private:
  std::vector<KnownFinding> findings_;
};

}  // namespace tensorlaws::detail
