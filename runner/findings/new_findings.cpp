#include "runner/findings/new_findings.hpp"

#include <algorithm>
#include <numeric>

#include "runner/findings/recording.hpp"
#include "runner/isolation/diagnosis.hpp"
#include "runner/isolation/recurrence.hpp"
#include "runner/model/cause.hpp"
#include "runner/search/search.hpp"
#include "runner/shrink/variations.hpp"
#include "runner/support/save.hpp"

namespace tensorlaws::detail {
namespace {

/// Past this, one more file tells a reader nothing, and only delays the report.
constexpr Int most_of_one_symptom = 4;

}  // namespace

std::optional<std::size_t> NewFindings::entry_of(const KnownFinding* finding) const {
  const std::size_t given = findings_.known.all().size();
  const auto place = finding ? static_cast<std::size_t>(finding - known_.all().data()) : 0;
  if (!finding || place < given) return std::nullopt;
  return entry_by_finding_[place - given];
}

std::optional<std::size_t> NewFindings::entry_for(const Diagnosis& diagnosis) const {
  if (const auto entry = entry_of(known_.excuse(diagnosis))) return entry;
  Int alike = 0;
  for (std::size_t k = 0; k < entries_.size(); ++k) {
    const Counterexample& found = entries_[k].found;
    if (is_same_symptom(found.diagnosis, diagnosis) &&
        (!found.record || ++alike == most_of_one_symptom))
      return k;
  }
  return std::nullopt;
}

std::optional<std::size_t> NewFindings::entry_for(const Breach& breach) const {
  const Diagnosis& diagnosis = breach.found.diagnosis;
  const KnownFinding* finding =
      breach.worked ? known_.excuse(*breach.worked) : known_.excuse(diagnosis);
  if (const auto entry = entry_of(finding)) return entry;
  for (std::size_t k = 0; k < entries_.size(); ++k) {
    const Counterexample& found = entries_[k].found;
    if (!found.record && is_same_symptom(found.diagnosis, diagnosis)) return k;
  }
  return std::nullopt;
}

std::size_t NewFindings::enter(Harness& harness, Counterexample found, const Law& law) {
  if (const auto entry = entry_for(found.diagnosis)) return *entry;
  found = in_plainest_terms(harness, findings_.known, std::move(found));
  if (const auto entry = entry_for(found.diagnosis)) return *entry;
  return add(harness, std::move(found), law, false);
}

std::size_t NewFindings::add(Harness& harness, Counterexample found, const Law& law,
                             bool is_breach) {
  std::vector<FailedCase> open = seen_;
  std::erase_if(open, [&](const FailedCase& one) { return known_.excuse(one.diagnosis); });
  std::vector<Probe> failed = record_finding(harness, every_law_, known_, open, found);
  harness.restart();
  if (auto& record = found.record) {
    const Diagnosis& own = found.diagnosis;
    const KnownFinding finding("", *record, own);
    for (const FindingFile& file : findings_.files) {
      for (const auto& [other, worked] : file.breaches) {
        const Diagnosis& diagnosis = other.diagnosis;
        if (worked && (is_breach ? is_same_symptom(own, diagnosis) : finding.covers(diagnosis)))
          record->breaks.insert(digest_of(to_json(*worked)));
      }
    }
    known_.add({"", *record, own});
    entry_by_finding_.push_back(entries_.size());
  }
  for (Probe& probe : failed) {
    if (!is_breach && !known_.excuse(probe.failure.value()))
      strays_.push_back({std::move(probe.trial), std::move(*probe.failure), law});
  }
  Report report = save_and_report(found, law, harness);
  entries_.push_back({std::move(found), law.name, std::move(report)});
  return entries_.size() - 1;
}

void NewFindings::look_into(Harness& harness, const Stray& stray) {
  const Profile& profile = harness.scope().profile;
  const auto is_alike = [&](const Diagnosis& one) { return is_same_symptom(one, stray.diagnosis); };
  if (harness.stop() != Stop::no || known_.excuse(stray.diagnosis) || entry_for(stray.diagnosis) ||
      known_.avoids(stray.trial, profile) || !admit(stray.trial.program, harness.scope()) ||
      std::ranges::count_if(dead_ends_, is_alike) >= most_of_one_symptom)
    return;
  const FailureKind kind = stray.diagnosis.signature.kind;
  if (kind != FailureKind::hang) {
    // The process in hand is enough to see that an entry answers for it.
    const auto failure = own_verdict(harness, stray.trial, profile).failure;
    if (failure && known_.excuse(harness, stray.trial, *failure, stray.diagnosis)) return;
  }
  dead_ends_.push_back(stray.diagnosis);
  const Recurrence alone = recurrence_of(harness, {&stray.trial, 1}, profile, {}, of_kind(kind));
  if (!alone) return;
  const Failure& failure = alone.verdict.failure.value();
  const Diagnosis diagnosis = diagnose(harness, stray.trial, profile, failure);
  if (known_.excuse(diagnosis)) return;
  const Counterexample whole =
      counterexample_of({stray.trial}, failure, diagnosis, "met beside another failure");
  enter(harness, shrink(harness, known_, whole), stray.law);
}

std::vector<std::size_t> NewFindings::follow_up(Harness& harness, const Laws& laws) {
  const std::size_t first = entries_.size();
  try {
    for (; followed_ < seen_.size() && !harness.settings().fail_fast; ++followed_) {
      const FailedCase& one = seen_[followed_];
      if (!entry_for(one.diagnosis))
        look_into(harness, {trial_of(harness, laws, one.id), one.diagnosis, laws[one.id.law]});
    }
    for (; !strays_.empty() && !harness.settings().fail_fast; strays_.pop_front())
      look_into(harness, strays_.front());
  } catch (const UsageError&) {
    // The subject can no longer be run. The run has failed, and the next will meet the rest.
    strays_.clear();
  }
  harness.restart();
  std::vector<std::size_t> added(entries_.size() - first);
  std::iota(added.begin(), added.end(), first);
  return added;
}

const Law& NewFindings::law_for(const FindingFile& finding, const Laws& chosen) const {
  for (const Laws* laws : {&chosen, &every_law_}) {
    for (const Law& law : *laws) {
      if ((law.operations & finding.operations).any()) return law;
    }
  }
  return chosen.front();
}

std::vector<std::size_t> NewFindings::enter_breaches(Harness& harness, const FindingFile& finding,
                                                     const Law& law) {
  std::vector<std::size_t> answering;
  for (const Breach& breach : finding.breaches) {
    const auto [place, is_new] = entry_by_breach_.try_emplace(&breach);
    if (is_new) {
      const auto entry = entry_for(breach);
      // It is not shrunk, since it might shrink into the finding's own defect.
      place->second =
          entry ? *entry : add(harness, with_attachments(harness, breach.found), law, true);
    }
    if (std::ranges::count(answering, place->second) == 0) answering.push_back(place->second);
  }
  return answering;
}

}  // namespace tensorlaws::detail
