#include "runner/search/known.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runner/explain/report.hpp"
#include "runner/isolation/diagnosis.hpp"
#include "runner/search/replay.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {

namespace {

/// A file that fails today at some other step has met some other fault.
bool is_about(const Case& one, std::size_t op) {
  if (one.failure && one.failure->op) return one.failure->op == op;
  for (auto step = one.program.steps.rbegin(); step != one.program.steps.rend(); ++step) {
    if (step->op.index() == op) return true;
    if (role_of(step->op) != Role::look) break;
  }
  return false;
}

bool says(const Diagnosis& diagnosis, const std::string& words) {
  return diagnosis.message.find(words) != std::string::npos;
}

}  // namespace

Known::Known(Harness& harness) {
  const auto& folder = harness.settings().known;
  if (!folder || *folder == "none") return;
  for (const std::filesystem::path& file : case_files_in(*folder)) {
    if (!harness.declaration().slow_to_start) harness.restart();
    std::string why_not = "no longer fails";
    bool excuses = false;
    read_cases(file, harness.settings().max_replayed_cells, [&](const Case& one) {
      const auto [trial, profile, verdict] = replay(harness, one);
      if (verdict.skipped) why_not = "is skipped, because " + printable(*verdict.skipped);
      if (!verdict.failure) return;
      const Diagnosis diagnosis = diagnose(harness, trial, profile, *verdict.failure);
      const Signature& signature = diagnosis.signature;
      const Finding finding = one.failure.value_or(Finding{{signature.kind}});
      Traits traits = finding.traits.value_or(Traits());
      const bool any_operation = traits.erase("any operation") > 0;
      if (signature.kind == FailureKind::claim ||
          std::ranges::count(finding.kinds, signature.kind) == 0 || !is_about(one, signature.op) ||
          !has_all(diagnosis.traits, traits)) {
        why_not = fmt::format(
            "now fails in a way that it does not list, as \"{}\" with the traits [{}]",
            to_string(signature), printable(fmt::format("{}", fmt::join(diagnosis.traits, ", "))));
        return;
      }
      if (!says(diagnosis, finding.says)) {
        why_not = fmt::format("no longer says \"{}\"", printable(finding.says));
        return;
      }
      excuses = true;
      defects_.push_back({one.title.empty() ? file.filename().string() : one.title, signature,
                          finding.kinds, traits, any_operation, finding.says});
      if (finding.traits || !finding.says.empty()) return;
      wide_.push_back(
          fmt::format("The known finding {} is wide: it lists no traits, so it excuses every "
                      "\"{}\". Save it again to narrow it.",
                      printable(file.string()), to_string(signature)));
    });
    if (!excuses) {
      stale_.push_back(fmt::format("The known finding {} {}, and excuses nothing.",
                                   printable(file.string()), why_not));
    }
  }
  harness.restart();
}

const std::string* Known::excuse(const Diagnosis& diagnosis) const {
  const auto& [op, kind, refusal_code] = diagnosis.signature;
  for (const Defect& defect : defects_) {
    if ((defect.any_operation || defect.signature.op == op) &&
        defect.signature.refusal_code == refusal_code &&
        std::ranges::count(defect.kinds, kind) > 0 && has_all(diagnosis.traits, defect.traits) &&
        says(diagnosis, defect.says))
      return &defect.title;
  }
  return nullptr;
}

const std::string* Known::undefined_at(const Trial& trial, std::size_t step,
                                       const Profile& profile) const {
  const int refusal_code = static_cast<int>(trial.forecasts[step].refusal.value_or(Error{}));
  for (const Defect& defect : defects_) {
    if (defect.kinds.size() > 1 && defect.signature.op == trial.program.steps[step].op.index() &&
        defect.signature.refusal_code == refusal_code &&
        has_all(traits_of(trial, step, profile), defect.traits))
      return &defect.title;
  }
  return nullptr;
}

bool Known::has_undefined() const {
  return std::ranges::any_of(defects_,
                             [](const Defect& defect) { return defect.kinds.size() > 1; });
}

}  // namespace tensorlaws::detail
