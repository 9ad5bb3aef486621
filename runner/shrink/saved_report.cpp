#include "runner/shrink/saved_report.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runner/cases/case_file.hpp"
#include "runner/explain/abridge.hpp"
#include "runner/explain/report.hpp"
#include "runner/model/cause.hpp"
#include "runner/model/expectations.hpp"
#include "runner/model/huge.hpp"
#include "runner/support/save.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t most_earlier_cases_shown = 3;
constexpr std::size_t longest_model_shown = 4000;

/// The profile fields that would keep `trial` from being sent, for a library that means to differ.
std::string advice_on(const Trial& trial, const Scope& sent) {
  const std::array<std::pair<std::string_view, void (*)(Profile&)>, 13> fields{{
      {"changing_shapes = false", [](Profile& p) { p.changing_shapes = false; }},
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
            "again.";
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
  if (!found.failure) {
    return fmt::format("\n{}\n  {}\n{}  {}\n", listing(last.program, found.step, language),
                       found.summary, from_the_subject(found.last_words), why_not_shrunk(found));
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
  text += explanation(last, *found.failure, language, found.last_words);
  if (const auto model = found.attachments.find("onnx.txt"); model != found.attachments.end())
    text +=
        "\n  The model:\n" + indented(model->second.substr(0, longest_model_shown), "    ") + '\n';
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

/// All that the subject said, if the report shows less.
std::string whole_words(const Counterexample& found) {
  const std::string message = found.failure ? found.failure->seen.message : "";
  const std::string& output = found.last_words;
  if (abridged_message(message) == message && abridged_output(output) == output) return {};
  return message + '\n' + output;
}

std::string label_of(const Counterexample& found) {
  constexpr std::array labels{"an everyday request", "an edge", "an invalid request",
                              "an extreme argument"};
  Traits traits = found.diagnosis.traits;
  if (found.request_kind() == RequestKind::extreme) traits.erase("extreme argument");
  const std::string label = labels.at(static_cast<std::size_t>(found.request_kind()));
  return traits.empty() ? label : fmt::format("{} ({})", label, fmt::join(traits, ", "));
}

/// A finding is committed and shared, so it names no folder of the machine that saved it.
std::string without_folders(std::string text) {
  for (std::size_t at = 0; (at = text.find('/', at)) != text.npos; ++at) {
    const std::size_t last = text.rfind('/', text.find_first_of(" \"'", at));
    if (last > at) text.erase(at, last - at);
  }
  return text;
}

std::string file_text(const Counterexample& found, const std::string& law, const std::string& title,
                      const Harness& harness) {
  const Scope scope = harness.replay_scope();
  const bool is_huge = found.trials.back().program.setup.is_huge;
  const Profile profile = (is_huge ? huge_scope(scope) : scope).profile;
  const Signature& signature = found.diagnosis.signature;
  SavedFailure saved = found.record.value_or(SavedFailure{
      .kinds = {signature.kind}, .op = signature.op, .traits = found.diagnosis.traits});
  saved.summary =
      found.failure ? summary_of(found.trials.back().program, *found.failure) : found.summary;
  saved.summary = without_folders(saved.summary);
  saved.repeats = repeats_for(found);
  const Traits& traits = saved.traits.value();
  std::string text;
  for (const Trial& trial : found.trials) {
    const bool is_last = &trial == &found.trials.back();
    // A whole history is long, and a replay has the reference for it.
    Case one{is_last || found.failure ? with_expectations(trial.program, profile, Detail::brief)
                                      : trial.program,
             profile, "an earlier case that the failure needs", law, harness.target().name};
    one.device = harness.target().device;
    if (is_last) {
      one.title = to_string(signature);
      if (!traits.empty()) one.title += fmt::format(" ({})", fmt::join(traits, ", "));
      if (!title.empty()) one.title = title;
      one.failure = saved;
    }
    text += to_json(one, JsonStyle::readable);
  }
  return text;
}

/// By the extension that each takes beside the case file.
std::map<std::string, std::string> files_beside(const Counterexample& found) {
  std::map<std::string, std::string> beside;
  // A replay of the folder would take any JSON file for a case.
  for (const auto& [name, contents] : found.attachments)
    beside[name + (name.find("json") == name.npos ? "" : ".txt")] = contents;
  if (std::string words = whole_words(found); !words.empty()) beside["log"] = std::move(words);
  return beside;
}

void save_beside(const std::filesystem::path& path,
                 const std::map<std::string, std::string>& beside, Report& report) {
  for (const auto& [name, contents] : beside) {
    const std::filesystem::path file =
        std::filesystem::path(path).replace_extension(file_name_part(name));
    replace_file(file, contents);
    report.others.push_back(file);
    const char* label = name == "log"        ? "All that the subject said:"
                        : name == "repro.py" ? "Script:"
                                             : "Also:  ";
    report.text += fmt::format("  {} {}\n", label, printable(file.string()));
  }
}

std::string fault_and_account(const Counterexample& found, const Harness& harness) {
  return fmt::format("  Fault: {}\n  On:    {}\n{}\n", to_string(found.diagnosis.signature),
                     printable(label_of(found)), account_of(found, harness));
}

}  // namespace

std::string command_to_shrink(const Harness& harness, const std::filesystem::path& path) {
  const Target& target = harness.target();
  return variables_for_replay(harness.settings()) + target.shrink_before +
         shell_word(weakly_canonical(path).string()) + target.replay_after;
}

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
    save_beside(path, beside, report);
  } catch (const std::system_error& error) {
    report.text +=
        fmt::format("  The case could not be saved in {}: {}. Here it is:\n{}",
                    printable(settings.save.string()), error.code().message(), indented(text, ""));
  }
  return report;
}

Report save_and_report(const Counterexample& found, const Law& law, const Harness& harness) {
  Report report = save_for_replay(harness, found.failure ? law.name : law.name + "-unshrunk",
                                  file_text(found, law.name, "", harness), files_beside(found));
  if (report.file && (!found.record || found.is_partly_shrunk))
    report.text += fmt::format("  Shrink: {}\n", command_to_shrink(harness, *report.file));
  const std::string origin =
      found.origin.empty()
          ? fmt::format("seed {}, case {}", harness.settings().seed, found.id.index + 1)
          : found.origin;
  report.text = fmt::format("FAILED {} on {} ({})\n  Law:   {}\n{}{}", law.name,
                            subject_in_words(harness.target()), origin, law.statement,
                            fault_and_account(found, harness), report.text);
  return report;
}

std::string save_in_place(const Counterexample& found, const std::filesystem::path& file,
                          const std::string& law, const std::string& title,
                          const Harness& harness) {
  Report report;
  try {
    save_beside(file, files_beside(found), report);
    replace_file(file, file_text(found, law, title, harness));
  } catch (const std::system_error& error) {
    throw UsageError(
        fmt::format("{}: cannot be written: {}", printable(file.string()), error.code().message()));
  }
  return fmt::format("Recorded {}\n{}{}", printable(file.string()),
                     fault_and_account(found, harness), report.text);
}

std::optional<Report> UnshrunkFiles::keep(const Harness& harness, const Laws& laws,
                                          const FailedCase& failed) {
  const auto is_alike = [&](const auto& one) {
    return is_same_symptom(one.first, failed.diagnosis);
  };
  if (std::ranges::any_of(kept_, is_alike)) return std::nullopt;
  const Counterexample whole = unshrunk(harness, laws, failed);
  return kept_.emplace_back(failed.diagnosis, save_and_report(whole, laws[failed.id.law], harness))
      .second;
}

void UnshrunkFiles::supersede(const Diagnosis& diagnosis, const Report& report) {
  std::erase_if(kept_, [&](const std::pair<Diagnosis, Report>& one) {
    const auto& [met, kept] = one;
    if (!is_same_symptom(met, diagnosis)) return false;
    if (!report.file || kept.file == report.file) return true;
    std::error_code stays;
    if (kept.file) std::filesystem::remove(*kept.file, stays);
    for (const auto& other : kept.others) std::filesystem::remove(other, stays);
    return true;
  });
}

}  // namespace tensorlaws::detail
