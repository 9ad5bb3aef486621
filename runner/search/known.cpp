#include "runner/search/known.hpp"

#include <algorithm>

#include <fmt/format.h>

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
      Signature signature = harness.diagnose(trial, profile, *verdict.failure);
      const std::vector kinds = one.failure ? one.failure->kinds : std::vector{signature.kind};
      if (signature.kind == FailureKind::claim || std::ranges::count(kinds, signature.kind) == 0 ||
          !is_about(one, signature.op)) {
        why_not = "now fails in a way that it does not list";
        return;
      }
      excuses = true;
      const std::string title = one.title.empty() ? file.filename().string() : one.title;
      for (const FailureKind kind : kinds)
        titles_.emplace(Signature{signature.op, kind, signature.refusal_code}, title);
      if (kinds.size() > 1)
        undefined_.emplace(std::pair(signature.op, signature.refusal_code), title);
    });
    if (!excuses) {
      stale_.push_back(fmt::format("The known finding {} {}, and excuses nothing.",
                                   printable(file.string()), why_not));
    }
  }
  harness.restart();
}

const std::string* Known::undefined_write(const Step& step, const Forecast& forecast) const {
  if (role_of(step.op) != Role::change) return nullptr;
  const auto found =
      undefined_.find({step.op.index(), static_cast<int>(forecast.refusal.value_or(Error{}))});
  return found == undefined_.end() ? nullptr : &found->second;
}

const std::string* Known::excuse(const Signature& signature) const {
  const auto found = titles_.find(signature);
  return found == titles_.end() ? nullptr : &found->second;
}

}  // namespace tensorlaws::detail
