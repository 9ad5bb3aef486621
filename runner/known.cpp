#include "runner/known.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "runner/replay.hpp"
#include "runner/text.hpp"

namespace tensorlaws::detail {

Known::Known(Harness& harness) {
  const auto& folder = harness.settings().known;
  if (!folder || *folder == "none") return;
  for (const std::filesystem::path& file : case_files_in(*folder)) {
    if (!harness.target().is_python) harness.restart();
    std::string why_not = "no longer fails";
    bool excuses = false;
    read_cases(file, harness.settings().max_replayed_cells, [&](const Case& one) {
      const auto [trial, profile, verdict] = replay(harness, one);
      if (verdict.skipped) why_not = "is skipped, because " + printable(*verdict.skipped);
      if (!verdict.failure) return;
      Signature signature = harness.diagnose(trial, profile, *verdict.failure);
      const std::vector kinds = one.failure ? one.failure->kinds : std::vector{signature.kind};
      if (signature.kind == Kind::claim || std::ranges::count(kinds, signature.kind) == 0) {
        why_not = "now fails in a way that it does not list";
        return;
      }
      excuses = true;
      const std::string title = one.title.empty() ? file.filename().string() : one.title;
      for (const Kind kind : kinds)
        titles_.emplace(Signature{signature.op, kind, signature.verdict}, title);
      if (kinds.size() > 1 && role_of(blank_ops().at(signature.op)) == Role::change) {
        undefined_writes_.emplace(std::pair(signature.op, signature.verdict), title);
      }
    });
    if (!excuses) {
      stale_.push_back(fmt::format("The known finding {} {}, and excuses nothing.",
                                   printable(file.string()), why_not));
    }
  }
  harness.restart();
}

const std::string* Known::undefined_write(const Step& step, const Forecast& forecast) const {
  const auto found = undefined_writes_.find(
      {step.op.index(), static_cast<int>(forecast.refusal.value_or(Error{}))});
  return found == undefined_writes_.end() ? nullptr : &found->second;
}

const std::string* Known::excuse(const Signature& signature) const {
  const auto found = titles_.find(signature);
  return found == titles_.end() ? nullptr : &found->second;
}

}  // namespace tensorlaws::detail
