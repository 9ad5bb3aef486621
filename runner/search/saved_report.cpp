#include "runner/search/saved_report.hpp"

#include <array>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runner/cases/case_file.hpp"
#include "runner/explain/report.hpp"
#include "runner/model/expectations.hpp"
#include "runner/support/save.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t most_earlier_cases_shown = 3;

/// The profile fields that would keep `trial` from being sent, for a library that means to differ.
std::string advice_on(const Trial& trial, const Profile& profile) {
  const std::array<std::pair<std::string_view, void (*)(Profile&)>, 6> fields{{
      {"invalid_requests = false", [](Profile& p) { p.invalid_requests = false; }},
      {"negative_positions = false", [](Profile& p) { p.negative_positions = false; }},
      {"negative_steps = false", [](Profile& p) { p.negative_steps = false; }},
      {"inferred_extent = false", [](Profile& p) { p.inferred_extent = false; }},
      {"empty_tensors = false", [](Profile& p) { p.empty_tensors = false; }},
      {"min_argument and max_argument",
       [](Profile& p) {
         p.min_argument = std::numeric_limits<std::int32_t>::min();
         p.max_argument = std::numeric_limits<std::int32_t>::max();
       }},
  }};
  std::vector<std::string_view> names;
  for (const auto& [name, narrow] : fields) {
    Scope scope{.profile = profile, .max_cells = std::numeric_limits<Int>::max()};
    narrow(scope.profile);
    if (!admit(trial.program, scope)) names.push_back(name);
  }
  if (names.empty()) return {};
  return fmt::format(
      "  If the library does not take such requests, declare this one unsupported, or set in the\n"
      "  adapter's profile: {}.\n",
      fmt::join(names, ", or "));
}

/// As `explanation`, with the earlier cases that the failure needs, and advice on the profile.
std::string account_of(const Counterexample& found, Language language, const Profile& profile) {
  const Trial& last = found.trials.back();
  if (!found.failure) {
    return fmt::format(
        "\n{}\n  {}\n  It did not fail again, alone or after the same cases, so it is not shrunk.\n"
        "  Look for uninitialised memory or a race.\n",
        listing(last.program, found.sighting.step, language), found.sighting.summary);
  }
  std::string text;
  const std::size_t earlier = found.trials.size() - 1;
  if (earlier > 0) {
    text += fmt::format("\n  It fails only after {} earlier case{} in the same process:\n", earlier,
                        earlier == 1 ? "" : "s");
    for (std::size_t k = 0; k < std::min(earlier, most_earlier_cases_shown); ++k) {
      const Program& program = found.trials[k].program;
      text += '\n' + listing(program, std::nullopt, language);
    }
    text += "\n  and then, with a new adapter:\n";
  }
  text += explanation(last, *found.failure, language, found.last_words) + advice_on(last, profile);
  if (found.failure->signature.kind == FailureKind::claim) {
    text +=
        "  The reference breaks this law too, so the fault is in tensorlaws. Please report it.\n";
  }
  return text;
}

std::string file_text(const Counterexample& found, const Law& law, const Harness& harness) {
  const Profile& profile = harness.scope().profile;
  std::string text;
  for (const Trial& trial : found.trials) {
    Case one{with_expectations(trial.program, profile, Detail::brief), profile,
             "an earlier case that the failure needs", law.name, harness.target().name};
    if (&trial == &found.trials.back()) {
      one.title = to_string(found.sighting.signature);
      one.failure = {
          {found.sighting.signature.kind},
          found.failure ? summary_of(trial.program, *found.failure) : found.sighting.summary,
          found.sighting.signature.op};
    }
    text += to_json(one, JsonStyle::readable);
  }
  return text;
}

}  // namespace

Report save_and_report(const Counterexample& found, const Law& law, const Harness& harness) {
  const Target& target = harness.target();
  const Settings& settings = harness.settings();
  Report report;
  report.text =
      fmt::format("FAILED {} on {} (seed {}, case {})\n  Law:   {}\n  Fault: {}\n{}\n", law.name,
                  printable(target.name), settings.seed, found.sighting.id.index + 1, law.statement,
                  to_string(found.sighting.signature),
                  account_of(found, harness.declaration().language, harness.scope().profile));
  const std::string text = file_text(found, law, harness);
  try {
    report.file = save_case(settings.save, law.name, text);
    // The replay may be run from another folder, as it is under ctest.
    const std::string path = canonical(*report.file).string();
    const std::string budget = settings.max_cells > replayed_cells
                                   ? fmt::format("TENSORLAWS_MAX_CELLS={} ", settings.max_cells)
                                   : "";
    report.text += fmt::format("  Saved:  {}\n  Replay: {}{}{}{}\n", printable(path), budget,
                               target.replay_before, shell_word(path), target.replay_after);
  } catch (const std::system_error& error) {
    report.text +=
        fmt::format("  The case could not be saved in {}: {}. Here it is:\n{}",
                    printable(settings.save.string()), error.code().message(), indented(text, ""));
  }
  return report;
}

}  // namespace tensorlaws::detail
