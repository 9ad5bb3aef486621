#include "runner/saved_report.hpp"

#include <fmt/core.h>

#include "runner/case_file.hpp"
#include "runner/expectations.hpp"
#include "runner/report.hpp"
#include "runner/save.hpp"
#include "runner/text.hpp"

namespace tensorlaws::detail {
namespace {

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
    text += to_json(one, Layout::readable);
  }
  return text;
}

}  // namespace

Report save_and_report(const Counterexample& found, const Law& law, const Harness& harness) {
  const Target& target = harness.target();
  const Settings& settings = harness.settings();
  Report report;
  report.text = fmt::format(
      "FAILED {} on {} (seed {}, case {})\n  Law:   {}\n  Fault: {}\n{}\n", law.name,
      printable(target.name), settings.seed, found.sighting.id.index + 1, law.statement,
      to_string(found.sighting.signature), account_of(found, target, harness.scope().profile));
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
