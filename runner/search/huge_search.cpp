// The part of `Search` that sends the cases of a huge law.

#include <chrono>
#include <limits>

#include <fmt/format.h>

#include "generators/shrink/rescale.hpp"
#include "runner/isolation/huge_memory.hpp"
#include "runner/model/huge.hpp"
#include "runner/search/enough_checked.hpp"
#include "runner/search/script.hpp"
#include "runner/search/search.hpp"

namespace tensorlaws::detail {
namespace {

/// The huge cases of a default run end after so many deadlines in all.
constexpr double deadlines_for_all = 3;

/// None if it is not drawn. `result` is told why, unless the case is just past the budget.
std::optional<Trial> huge_trial(const Harness& harness, const Law& law, Int index,
                                LawResult& result) {
  try {
    auto program = law.huge_case(harness.scope(), harness.settings().seed, index);
    if (program) return admit(std::move(*program), harness.scope()).value();
  } catch (const OutsideScope& outside) {
    result.count_skip(outside.reason);
    ++result.undrawn;
  }
  return std::nullopt;
}

bool is_declined(const Verdict& verdict) { return verdict.skipped && !verdict.is_unchecked; }

}  // namespace

std::optional<std::string> require_memory(const Harness& harness, std::span<const Law> laws) {
  const auto bytes = [&](const Trial& trial) {
    return memory_for(trial, harness.declaration(), false).host;
  };
  std::optional<Trial> largest;
  LawResult unused;
  for (const Law& law : laws) {
    for (Int index = 0; index < law.huge_cases && !law.obstacle(harness.scope()); ++index) {
      auto trial = huge_trial(harness, law, index, unused);
      if (trial && (!largest || bytes(*trial) > bytes(*largest))) largest = std::move(trial);
    }
  }
  if (!largest) return std::nullopt;
  const HugeTurn turn(harness, true);
  if (const auto lack = lack_of_memory(harness, *largest))
    throw UsageError("there is too little memory for a huge run: " + *lack);
  return memory_in_words(harness, *largest);
}

std::optional<CaseId> Search::in_a_wider_type(CaseId id) {
  const Law& law = laws_[id.law];
  const Scope& scope = harness_.scope();
  LawResult unused;
  for (std::size_t type = 1; type < scope.setups.dtypes.size(); ++type) {
    id.index += law.huge_cases;
    const auto trial = huge_trial(harness_, law, id.index, unused);
    if (!trial || known_.avoids(*trial, scope.profile)) continue;
    const auto small = admit(rescaled(trial->program, least_scale), scope);
    if (small && !harness_.run(*small, scope.profile).skipped) return id;
  }
  return std::nullopt;
}

void Search::run_huge(std::size_t law, Int index, LawResult& result) {
  if (!goes_on(result) || harness_.stop() != Stop::no) return;
  const Settings& settings = harness_.settings();
  const Scope& scope = harness_.scope();
  std::optional<Trial> trial = huge_trial(harness_, laws_[law], index, result);
  if (!trial) return;
  if (const KnownFinding* finding = known_.avoids(*trial, scope.profile))
    return result.count_avoided(*trial, finding->title());
  const Seconds allowed = deadlines_for_all * settings.deadline;
  const bool is_late = !settings.names_huge_laws && memory_.spent_on_huge_cases > allowed;
  if (!settings.huge && (result.has_run_short || is_late)) {
    const std::string why = result.unchecked.value_or(fmt::format(
        "too slow: the huge cases had taken {:g} s (see TENSORLAWS_DEADLINE, or --law huge)",
        allowed.count()));
    return result.count_case(*trial, scope, {.skipped = why, .is_unchecked = true});
  }

  // No history has these cases, so no other kind may follow them in this process.
  memory_.process = std::numeric_limits<std::size_t>::max();
  memory_.history.clear();
  const auto start = std::chrono::steady_clock::now();
  CaseId id{law, index};
  Verdict verdict;
  try {
    verdict = harness_.run(*trial, scope.profile);
    if (const auto wider = is_declined(verdict) ? in_a_wider_type(id) : std::nullopt) {
      trial = trial_of(harness_, laws_, id = *wider);
      verdict = harness_.run(*trial, scope.profile);
    }
  } catch (const Stopped&) {
    return;
  }
  if (!verdict.failure) memory_.spent_on_huge_cases += std::chrono::steady_clock::now() - start;
  if (is_past_the_default(*trial) && !result.has_run_short) {
    // The smaller cases do not make up for these.
    if (is_declined(verdict) && !has_crossed_2_31(result)) result.unchecked = verdict.skipped;
    if (!verdict.skipped) result.unchecked.reset();
  }
  if (record(*trial, id, verdict, result) != Sequel::go_on) harness_.restart();
}

}  // namespace tensorlaws::detail
