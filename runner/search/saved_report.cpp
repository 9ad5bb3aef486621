#include "runner/search/saved_report.hpp"

#include <array>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runner/cases/case_file.hpp"
#include "runner/explain/abridge.hpp"
#include "runner/explain/report.hpp"
#include "runner/model/expectations.hpp"
#include "runner/support/save.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t most_earlier_cases_shown = 3;

/// The profile fields that would keep `trial` from being sent, for a library that means to differ.
std::string advice_on(const Trial& trial, const Scope& sent) {
  const std::array<std::pair<std::string_view, void (*)(Profile&)>, 12> fields{{
      {"invalid_requests = false", [](Profile& p) { p.invalid_requests = false; }},
      {"negative_positions = false", [](Profile& p) { p.negative_positions = false; }},
      {"negative_indices = false", [](Profile& p) { p.negative_indices = false; }},
      {"wide_pads = false", [](Profile& p) { p.wide_pads = false; }},
      {"negative_steps = false", [](Profile& p) { p.negative_steps = false; }},
      {"inferred_extent = false", [](Profile& p) { p.inferred_extent = false; }},
      {"empty_tensors = false", [](Profile& p) { p.empty_tensors = false; }},
      {"huge_empty_shapes = false", [](Profile& p) { p.huge_empty_shapes = false; }},
      {"nans = false", [](Profile& p) { p.nans = false; }},
      {"negative_zero = false", [](Profile& p) { p.negative_zero = false; }},
      {"subnormals = false", [](Profile& p) { p.subnormals = false; }},
      {"min_argument and max_argument",
       [](Profile& p) {
         p.min_argument = std::numeric_limits<std::int32_t>::min();
         p.max_argument = std::numeric_limits<std::int32_t>::max();
       }},
  }};
  std::vector<std::string_view> names;
  for (const auto& [name, narrow] : fields) {
    Scope scope = sent;
    narrow(scope.profile);
    if (!admit(trial.program, scope)) names.push_back(name);
  }
  if (names.empty()) return {};
  return fmt::format(
      "  If the library does not take such requests, declare this one unsupported, or set in the\n"
      "  adapter's profile: {}.\n",
      fmt::join(names, ", or "));
}

std::string why_not_shrunk(const Counterexample& found) {
  std::string why =
      found.runs_per_failure > 0
          ? "It is flaky, and too rare to shrink. Look for uninitialised memory or a race."
          : "It is not shrunk: the time ran out, the run was stopped, or the subject would not "
            "start "
            "again.\n  To shrink it, run this law alone with the same seed.";
  if (const std::size_t earlier = found.trials.size() - 1; earlier > 0)
    why += fmt::format(
        "\n  It may need what its process ran before, so the file has that too: {} case{}.",
        earlier, earlier == 1 ? "" : "s");
  return why;
}

/// As `explanation`, with the earlier cases that the failure needs, and advice on the profile.
std::string account_of(const Counterexample& found, const Harness& harness) {
  const Language language = harness.declaration().language;
  const Trial& last = found.trials.back();
  const Sighting& sighting = found.sighting;
  if (!found.failure) {
    return fmt::format("\n{}\n  {}\n{}  {}\n", listing(last.program, sighting.step, language),
                       sighting.summary, from_the_subject(sighting.last_words),
                       why_not_shrunk(found));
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
  text += explanation(last, *found.failure, language, sighting.last_words);
  for (const std::string& note : found.notes) text += indented(note, "  ");
  // Only a finished shrink has tried the case without each kind of request that it still has.
  text += found.is_partly_shrunk
              ? "  It is only partly shrunk, since the time for that ran out.\n"
              : advice_on(last, scope_of(harness.declaration(), harness.scope().max_cells));
  if (found.runs_per_failure > 0) {
    text += fmt::format(
        "  It is flaky: about 1 run in {} fails, so a replay repeats it. Look for uninitialised "
        "memory\n  or a race.\n",
        found.runs_per_failure);
  }
  if (found.failure->signature.kind == FailureKind::claim) {
    text +=
        "  The reference breaks this law too, so the fault is in tensorlaws. Please report it.\n";
  }
  return text;
}

/// Enough runs that a replay is all but sure to show a flaky failure, within a few seconds.
Int repeats_for(const Counterexample& found) {
  if (found.runs_per_failure == 0)
    return found.failure || found.sighting.fails_alone ? 1 : repeats_while_in_doubt;
  const Int affordable = std::max<Int>(100'000'000 / (cells_touched(found.trials.back()) + 1), 100);
  return std::min({100 * found.runs_per_failure, affordable, most_repeats});
}

/// All that the subject said, if the report shows less.
std::string whole_words(const Counterexample& found) {
  const std::string message = found.failure ? found.failure->seen.message : "";
  const std::string& output = found.sighting.last_words;
  if (abridged_message(message) == message && abridged_output(output) == output) return {};
  return message + '\n' + output;
}

std::string label_of(const Counterexample& found) {
  constexpr std::array labels{"an everyday request", "an edge", "an invalid request",
                              "an extreme argument"};
  Traits traits = found.sighting.diagnosis.traits;
  if (found.demand() == Demand::extreme) traits.erase("extreme argument");
  const std::string label = labels.at(static_cast<std::size_t>(found.demand()));
  return traits.empty() ? label : fmt::format("{} ({})", label, fmt::join(traits, ", "));
}

std::string file_text(const Counterexample& found, const Law& law, const Harness& harness) {
  const Profile& profile = harness.declaration().profile;
  const Signature& signature = found.sighting.diagnosis.signature;
  const Traits& traits = found.sighting.diagnosis.traits;
  std::string text;
  for (const Trial& trial : found.trials) {
    const bool is_last = &trial == &found.trials.back();
    // A whole history is long, and a replay has the reference for it.
    Case one{is_last || found.failure ? with_expectations(trial.program, profile, Detail::brief)
                                      : trial.program,
             profile, "an earlier case that the failure needs", law.name, harness.target().name};
    one.device = harness.target().device;
    if (is_last) {
      one.title = to_string(signature);
      if (!traits.empty()) one.title += fmt::format(" ({})", fmt::join(traits, ", "));
      one.failure = {
          {signature.kind},
          found.failure ? summary_of(trial.program, *found.failure) : found.sighting.summary,
          signature.op,
          traits,
          repeats_for(found)};
    }
    text += to_json(one, JsonStyle::readable);
  }
  return text;
}

}  // namespace

std::string subject_in_words(const Target& target) {
  return printable(target.device.empty()
                       ? target.name
                       : fmt::format("{}, device {}", target.name, target.device));
}

Report save_for_replay(const Harness& harness, const std::string& stem, const std::string& text,
                       const std::map<std::string, std::string>& beside) {
  const Target& target = harness.target();
  const Settings& settings = harness.settings();
  Report report;
  try {
    report.file = save_case(settings.save, stem, text);
    // The replay may be run from another folder, as it is under ctest.
    const std::string path = canonical(*report.file).string();
    report.text += fmt::format("  Saved:  {}\n  Replay: {}{}{}{}\n", printable(path),
                               variables_for_replay(settings), target.replay_before,
                               shell_word(path), target.replay_after);
    for (const auto& [name, contents] : beside) {
      const std::filesystem::path file =
          std::filesystem::path(path).replace_extension(file_name_part(name));
      replace_file(file, contents);
      report.others.push_back(file);
      report.text += fmt::format(
          "  {} {}\n",
          name == "log" ? "All that the subject said:" : "Also:  ", printable(file.string()));
    }
  } catch (const std::system_error& error) {
    report.text +=
        fmt::format("  The case could not be saved in {}: {}. Here it is:\n{}",
                    printable(settings.save.string()), error.code().message(), indented(text, ""));
  }
  return report;
}

Report save_and_report(const Counterexample& found, const Law& law, const Harness& harness) {
  std::map<std::string, std::string> beside;
  // A replay of the folder would take any JSON file for a case.
  for (const auto& [name, contents] : found.attachments)
    beside[name + (name.find("json") == name.npos ? "" : ".txt")] = contents;
  if (std::string words = whole_words(found); !words.empty()) beside["log"] = std::move(words);
  Report report = save_for_replay(harness, found.failure ? law.name : law.name + "-unshrunk",
                                  file_text(found, law, harness), beside);
  report.text = fmt::format(
      "FAILED {} on {} (seed {}, case {})\n  Law:   {}\n  Fault: {}\n  On:    {}\n{}\n{}", law.name,
      subject_in_words(harness.target()), harness.settings().seed, found.sighting.id.index + 1,
      law.statement, to_string(found.sighting.diagnosis.signature), printable(label_of(found)),
      account_of(found, harness), report.text);
  return report;
}

std::optional<Report> UnshrunkFiles::keep(const Harness& harness, const Laws& laws,
                                          const Sighting& sighting) {
  const Signature& signature = sighting.diagnosis.signature;
  if (kept_.contains(signature)) return std::nullopt;
  return kept_[signature] =
             save_and_report(unshrunk(harness, laws, sighting), laws[sighting.id.law], harness);
}

void UnshrunkFiles::supersede(const Signature& signature, const Report& report) {
  const auto kept = kept_.extract(signature);
  if (!kept || !report.file || kept.mapped().file == report.file) return;
  std::error_code stays;
  if (const auto& file = kept.mapped().file) std::filesystem::remove(*file, stays);
  for (const auto& other : kept.mapped().others) std::filesystem::remove(other, stays);
}

}  // namespace tensorlaws::detail
