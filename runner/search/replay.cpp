#include "runner/search/replay.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "runner/cases/setup_json.hpp"
#include "runner/explain/report.hpp"
#include "runner/isolation/recurrence.hpp"
#include "runner/model/compiled.hpp"
#include "runner/model/huge.hpp"
#include "runner/model/inspection.hpp"
#include "runner/model/reference_subject.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

/// The case with a value for each option of the subject's, and for no other.
tl::expected<Trial, std::string> admit_case(const Case& one, const Scope& scope) {
  if (one.kernel)
    return tl::unexpected("it is for the kernel check in the test " + one.kernel->test);
  Program program = one.program;
  const std::vector<Choice> saved = std::exchange(program.setup.options, {});
  for (const auto& [name, choices] : scope.setups.options) {
    const auto wanted = std::ranges::find(saved, name, &Choice::name);
    const auto choice = std::ranges::find_if(choices, [&](const Choice& listed) {
      return wanted == saved.end() || is_same_json(listed.value, wanted->value);
    });
    if (choice == choices.end()) return tl::unexpected("the subject has no " + trait_of(*wanted));
    program.setup.options.push_back(*choice);
  }
  Scope stepwise = scope;
  stepwise.compiles = false;
  if (!scope.compiles) {
    program.setup.calls = 0;
    program.setup.resize.reset();
  }
  auto trial = admit(std::move(program), stepwise, replayed_undecided_limit);
  return scope.compiles ? trial.and_then(gathered_for_compiler) : trial.map(inspect_at_the_end);
}

bool holds_under_its_own_profile(const Case& one, Int max_cells) {
  const auto trial = admit_case(one, {.profile = one.profile,
                                      .max_cells = max_cells,
                                      .setups = {all_dtypes()},
                                      .max_huge_cells = most_huge_cells});
  if (!trial) return false;
  Progress progress;
  const Trace trace =
      reference_subject()->run(trial->program, trial->forecasts, one.profile, progress);
  return !broken_claim(*trial, one.profile, trace);
}

/// What the saved failure of `one` needs and the subject lacks, so that to pass it shows nothing.
std::optional<std::string> missing_for(const Case& one, const Harness& harness) {
  if (!one.failure || harness.target().takes_any_profile) return std::nullopt;
  // Any one device of a kind will do, as cuda:1 for cuda:0.
  const auto kind_of = [](const std::string& device) {
    return device.empty() ? "cpu" : device.substr(0, device.find(':'));
  };
  if (!one.device.empty() && kind_of(one.device) != kind_of(harness.target().device))
    return fmt::format("it failed on the device {}, which is not given", in_quotes(one.device));
  const std::vector<OptionList>& offered = harness.declaration().setups.options;
  const auto& traits = one.failure->traits;
  for (const Choice& saved : one.program.setup.options) {
    const auto names_it = [&](const std::string& trait) {
      return trait.find(trait_of(saved)) != std::string::npos;
    };
    if (std::ranges::count(offered, saved.name, &OptionList::name) == 0 &&
        (!traits || std::ranges::any_of(*traits, names_it)))
      return "the subject has no " + trait_of(saved);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Trial> trial_to_replay(const Harness& harness, const Program& program) {
  auto trial = admit_case({program}, harness.replay_scope());
  return trial ? std::optional(std::move(*trial)) : std::nullopt;
}

Replayed replay(Harness& harness, const Case& one, Terms terms) {
  Scope scope = harness.replay_scope();
  if (harness.target().takes_any_profile) scope.profile = one.profile;
  auto trial = admit_case(one, scope);
  if (!trial) return {{}, scope.profile, {.skipped = trial.error()}};

  Verdict verdict = verdict_of_repeats(harness, *trial, scope.profile,
                                       one.failure ? one.failure->repeats : 1, terms);
  // To refuse what it may refuse is one way to mend a failure.
  if (one.failure && verdict.ends_in_a_right_refusal) verdict = {};
  if (!verdict.failure && !verdict.skipped) verdict.skipped = missing_for(one, harness);
  // Such a subject did all that its own profile asks, and the file is right for another.
  if (verdict.failure && verdict.failure->signature.kind == FailureKind::claim &&
      scope.profile != one.profile && holds_under_its_own_profile(one, scope.max_cells)) {
    verdict = {.skipped = "the expectations need the case's own limits or aliasing"};
  }
  return {std::move(*trial), scope.profile, std::move(verdict)};
}

std::string unjudged_failure(const std::string& place, const std::string& reason) {
  return fmt::format("{}: this saved failure was skipped, so it may still fail: {}", place,
                     printable(reason));
}

ReplayTally replay_files(Harness& harness, std::span<const std::filesystem::path> paths,
                         std::ostream& out, const ReplayWatcher& watcher) {
  ReplayTally tally;
  std::map<std::string, Int> skips;
  const auto run = [&](const Case& one) {
    const auto [trial, profile, verdict] = replay(harness, one);
    if (watcher) watcher(one, verdict.skipped);
    if (verdict.skipped) {
      ++tally.skipped;
      if (one.failure && !tally.unjudged_failure)
        tally.unjudged_failure = unjudged_failure(one.place, *verdict.skipped);
      ++skips[*verdict.skipped];
    } else if (verdict.failure) {
      ++tally.failed;
      out << fmt::format("FAILED {}: {}\n", one.place, printable(one.title))
          << explanation(trial, *verdict.failure, harness.declaration().language,
                         verdict.failure->last_words.empty() ? harness.last_words()
                                                             : verdict.failure->last_words)
          << std::endl;
    } else {
      ++tally.passed;
    }
  };
  for (const std::filesystem::path& path : paths) {
    const auto files = case_files_in(path);
    if (files.empty())
      throw UsageError(printable(path.string()) + ": holds no .json or .jsonl file");
    for (const std::filesystem::path& file : files) {
      harness.restart();
      read_cases(file, harness.settings().max_replayed_cells, run);
    }
  }
  for (const auto& [reason, count] : skips)
    out << fmt::format("skipped {}: {}\n", count, printable(reason));
  out << fmt::format("{} passed, {} failed, {} skipped\n", tally.passed, tally.failed,
                     tally.skipped);
  return tally;
}

}  // namespace tensorlaws::detail
