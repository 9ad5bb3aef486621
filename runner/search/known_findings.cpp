#include "runner/search/known_findings.hpp"

#include <algorithm>

#include "runner/isolation/diagnosis.hpp"
#include "runner/isolation/recurrence.hpp"
#include "runner/model/cause.hpp"
#include "runner/model/plainer_operations.hpp"
#include "runner/support/save.hpp"

namespace tensorlaws::detail {

KnownFinding::KnownFinding(std::string title, const SavedFailure& saved, Diagnosis own)
    : title_(std::move(title)),
      own_(std::move(own)),
      kinds_(saved.kinds),
      traits_(saved.traits.value_or(Traits())),
      breaks_(saved.breaks),
      in_any_operation_(traits_.erase(any_operation) > 0),
      needs_earlier_requests_(traits_.erase(earlier_requests) > 0),
      is_avoided_(own_.is_fatal ||
                  (kinds_.size() > 1 && std::ranges::count(kinds_, FailureKind::crash) > 0)) {
  own_.signature.op = saved.op.value_or(own_.signature.op);
}

bool KnownFinding::covers(const Diagnosis& diagnosis) const {
  const auto& [op, kind, refusal_code] = diagnosis.signature;
  const bool is_in_reach =
      in_any_operation_ || op == own_.signature.op || is_same_place(own_, diagnosis);
  if (!is_in_reach || !has_all(diagnosis.all_traits, traits_)) return false;
  if (needs_earlier_requests_ && diagnosis.fails_by_itself) return false;
  if (kinds_.size() == 1) return is_same_symptom(own_, diagnosis, in_any_operation_);
  return refusal_code == own_.signature.refusal_code && std::ranges::count(kinds_, kind) > 0;
}

bool KnownFinding::is_met_by(const Trial& trial, const Profile& profile) const {
  for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
    const Op& op = trial.program.steps[k].op;
    const bool is_in_reach =
        op.index() == own_.signature.op ||
        (in_any_operation_ && role_of(op) != Role::look && role_of(op) != Role::source);
    if (is_in_reach &&
        static_cast<int>(trial.forecasts[k].refusal.value_or(Error{})) ==
            own_.signature.refusal_code &&
        has_all(all_traits_of(trial, k, profile), traits_))
      return true;
  }
  return false;
}

const KnownFinding* KnownFindings::excuse(const Diagnosis& diagnosis) const {
  const auto found = std::ranges::find_if(
      findings_, [&](const KnownFinding& one) { return one.covers(diagnosis); });
  return found == findings_.end() ? nullptr : &*found;
}

const KnownFinding* KnownFindings::excuse(Harness& harness, const Trial& trial,
                                          const Failure& failure,
                                          const Diagnosis& diagnosis) const {
  if (const KnownFinding* finding = excuse(diagnosis); finding || findings_.empty()) return finding;
  const Profile& profile = harness.scope().profile;
  // A compiler refuses a program as a whole, so any step may be the one with the traits.
  if (trial.program.setup.calls > 0 && names_its_cause(diagnosis)) {
    Diagnosis elsewhere = diagnosis;
    for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
      if (role_of(trial.program.steps[k].op) != Role::layout) continue;
      elsewhere.all_traits = all_traits_of(trial, k, profile);
      if (const KnownFinding* finding = excuse(elsewhere)) return finding;
    }
  }
  // To respell the other steps too may hide the defect, or may be what shows it.
  for (const auto only : {std::optional(diagnosis.step), std::optional<std::size_t>()}) {
    const auto plainer = alike_when_respelt(harness, trial, failure, only);
    if (!plainer) continue;
    if (const KnownFinding* finding =
            excuse(diagnose(harness, plainer->first, profile, plainer->second)))
      return finding;
  }
  return nullptr;
}

const KnownFinding* KnownFindings::excuse(const Program& worked) const {
  const std::string digest = digest_of(to_json(worked));
  const auto found =
      std::ranges::find_if(findings_, [&](const KnownFinding& one) { return one.breaks(digest); });
  return found == findings_.end() ? nullptr : &*found;
}

const KnownFinding* KnownFindings::avoids(const Trial& trial, const Profile& profile) const {
  const KnownFinding* found = nullptr;
  for (const KnownFinding& one : findings_) {
    if (!one.is_avoided() || !one.is_met_by(trial, profile)) continue;
    if (!one.needs_earlier_requests()) return &one;
    found = &one;
  }
  return found;
}

std::optional<std::pair<Trial, Failure>> KnownFindings::alike_when_respelt(
    Harness& harness, const Trial& trial, const Failure& failure,
    std::optional<std::size_t> only) const {
  const Scope scope = harness.replay_scope();
  const Diagnosis before = diagnosis_of(trial, scope.profile, failure);
  // One crash looks like any other.
  auto plainer =
      before.is_fatal || trial.program.setup.is_huge ? std::nullopt : respelt(trial, scope, only);
  if (!plainer || avoids(*plainer, scope.profile)) return std::nullopt;
  try {
    auto again = own_verdict(harness, *plainer, scope.profile).failure;
    const auto shown = [](const Failure& one) {
      return std::tie(one.seen.dims, one.seen.cells, one.seen.value, one.expected.cells);
    };
    if (!again || shown(*again) != shown(failure) ||
        !is_same_symptom(before, diagnosis_of(*plainer, scope.profile, *again), true))
      return std::nullopt;
    return std::pair(std::move(*plainer), std::move(*again));
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

}  // namespace tensorlaws::detail
