#include "runner/report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "runner/calls.hpp"
#include "runner/case_file.hpp"
#include "runner/difference.hpp"
#include "runner/expectations.hpp"
#include "runner/save.hpp"
#include "runner/text.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t most_steps_shown = 40;
constexpr std::size_t most_earlier_cases_shown = 3;
constexpr std::size_t most_output_lines = 24;

std::string code_name(int code) {
  if (code == Expect::any_code) return "any code";
  return fmt::format("{} (code {})", to_string(static_cast<Error>(code)), code);
}

std::string refusal_of(const Observation& seen) {
  const std::string code = seen.code == Expect::any_code ? "" : " with " + code_name(seen.code);
  return "was refused" + code + (seen.message.empty() ? "" : ": " + in_quotes(seen.message));
}

std::string value_text(std::optional<F32> value) { return value ? to_string(*value) : "nothing"; }

/// The steps up to and including `last`, where the subject stopped or went wrong.
std::string listing(const Program& program, std::size_t last, const Target& target, bool marked) {
  const Language language = target.is_python ? Language::python : Language::cpp;
  const std::string_view comment = target.is_python ? "#" : "//";
  const std::size_t first = last < most_steps_shown ? 0 : last + 1 - most_steps_shown;
  std::string text = first == 0 ? "" : fmt::format("    {} {} earlier steps\n", comment, first);
  for (std::size_t k = first; k <= last; ++k) {
    const std::string call = call_of(program.steps[k], program, language);
    const std::string_view lead = call.starts_with(comment) ? "" : comment;
    text += "    " + call +
            (marked && k == last ? fmt::format("  {}{}<-- here\n", lead, lead.empty() ? "" : " ")
                                 : "\n");
  }
  return text;
}

/// The start of a sanitizer's report, and the end of anything else.
std::string excerpt_of(std::string_view output) {
  const std::size_t report = output.find("ERROR: ");
  std::vector<std::size_t> starts{0};
  for (std::size_t at = 0; at + 1 < output.size(); ++at) {
    if (output[at] != '\n') continue;
    if (report != output.npos && at < report) starts.clear();
    starts.push_back(at + 1);
  }
  if (starts.size() <= most_output_lines) return std::string(output.substr(starts.front()));
  if (report == output.npos)
    return std::string(output.substr(starts.end()[-std::ptrdiff_t{most_output_lines}]));
  return std::string(output.substr(starts.front(), starts[most_output_lines] - starts.front()));
}

std::string advice_on(const Trial& trial, const Failure& failure) {
  const auto refusal = trial.outline[failure.step].refusal;
  if (failure.signature.kind == Kind::claim) return {};
  if (refusal && failure.signature.kind != Kind::wrong_refusal) {
    return "  If the library takes a valid request as a precondition, set invalid_requests to "
           "false\n"
           "  in the adapter's profile. If it gives this one a meaning, declare it unsupported.\n";
  }
  if (!refusal && failure.signature.kind == Kind::wrong_refusal) {
    return "  If this request is outside the library's contract, say so in the adapter's profile,\n"
           "  or declare it unsupported.\n";
  }
  return {};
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
          found.failure ? summary_of(trial.program, *found.failure) : found.sighting.summary};
    }
    text += to_json(one, Layout::readable);
  }
  return text;
}

std::string account_of(const Counterexample& found, const Target& target) {
  const Trial& last = found.trials.back();
  if (!found.failure) {
    return fmt::format(
        "\n{}\n  {}\n  It did not fail again, alone or after the same cases, so it is not shrunk.\n"
        "  Look for uninitialised memory or a race.\n",
        listing(last.program, found.sighting.step, target, true), found.sighting.summary);
  }
  std::string text;
  const std::size_t earlier = found.trials.size() - 1;
  if (earlier > 0) {
    text += fmt::format("\n  It fails only after {} earlier case{} in the same process:\n", earlier,
                        earlier == 1 ? "" : "s");
    for (std::size_t k = 0; k < std::min(earlier, most_earlier_cases_shown); ++k) {
      const Program& program = found.trials[k].program;
      text += '\n' + listing(program, program.steps.size() - 1, target, false);
    }
    text += "\n  and then, with a new adapter:\n";
  }
  text +=
      explanation(last, *found.failure, target, found.last_words) + advice_on(last, *found.failure);
  if (found.failure->signature.kind == Kind::claim) {
    text +=
        "  The reference breaks this law too, so the fault is in tensorlaws. Please report it.\n";
  }
  return text;
}

}  // namespace

std::string to_string(const Signature& signature) {
  const std::string_view kind = kind_names.at(static_cast<std::size_t>(signature.kind));
  const bool noun = signature.kind == Kind::shape || signature.kind == Kind::cells ||
                    signature.kind == Kind::claim;
  return fmt::format(
      "{}: {}{}{}", name_of(blank_ops().at(signature.op)), noun ? "wrong " : "", kind,
      signature.verdict == 0 ? "" : ", where the spec says " + code_name(signature.verdict));
}

std::string summary_of(const Program& program, const Failure& failure) {
  const Step& step = program.steps[failure.step];
  const auto& [signature, at, expected, seen] = failure;
  const std::string tensor = variable_of(program, makes_tensor(step.op) ? step.out : step.in);
  const std::string call = std::holds_alternative<op::Inspect>(step.op)
                               ? "reading " + tensor
                               : std::string(name_of(step.op));
  if (seen.outcome == Outcome::out_of_memory) return call + " ran out of memory";
  if (seen.outcome == Outcome::misbehaved || signature.kind == Kind::crash ||
      signature.kind == Kind::hang) {
    return fmt::format("during {}, {}", call, printable(seen.message));
  }
  if (expected.outcome == Outcome::refused) {
    const std::string did = seen.outcome != Outcome::done ? refusal_of(seen)
                            : !makes_tensor(step.op) || !seen.dims
                                ? "was accepted"
                                : "gave the shape " + bracketed(*seen.dims);
    return fmt::format("{} must be refused with {}, but {}", call, code_name(expected.code), did);
  }
  if (seen.outcome != Outcome::done)
    return fmt::format("{} must succeed, but {}", call, refusal_of(seen));
  if (gives_value(step.op)) {
    return fmt::format("{} of {}: expected {}, got {}", call, tensor, value_text(expected.value),
                       value_text(seen.value));
  }
  const Ints dims = expected.dims.value_or(Ints{});
  if (seen.dims != expected.dims) {
    return fmt::format("{}: expected the shape {}, got {}", tensor, bracketed(dims),
                       bracketed(seen.dims.value_or(Ints{})));
  }
  if (seen.numel && seen.numel != expected.numel) {
    return fmt::format("{}: expected a count of {}, got {}", tensor, expected.numel.value_or(0),
                       *seen.numel);
  }
  if (!expected.cells || !seen.cells) return tensor + ": it gave no cells";
  return fmt::format("{}: {}", tensor, first_difference(dims, *expected.cells, *seen.cells));
}

std::string explanation(const Trial& trial, const Failure& failure, const Target& target,
                        const std::string& last_words) {
  std::string text = fmt::format("\n{}\n  {}\n", listing(trial.program, failure.step, target, true),
                                 summary_of(trial.program, failure));
  const auto& [signature, step, expected, seen] = failure;
  if (signature.kind == Kind::claim) {
    text += "  The subject agrees with the reference: it is the expectation that differs.\n";
  }
  if (expected.cells && seen.cells && seen.dims && seen.dims == expected.dims) {
    const std::string both = grids(*seen.dims, *expected.cells, *seen.cells);
    if (!both.empty()) text += '\n' + indented(both, "    ");
  }
  if (!last_words.empty())
    text += "\n  From the subject:\n" + indented(excerpt_of(last_words), "  | ");
  return text;
}

Report save_and_report(const Counterexample& found, const Law& law, const Harness& harness) {
  const Target& target = harness.target();
  const Settings& settings = harness.settings();
  Report report;
  report.text =
      fmt::format("FAILED {} on {} (seed {}, case {})\n  Law:   {}\n  Fault: {}\n{}\n", law.name,
                  printable(target.name), settings.seed, found.sighting.id.index + 1, law.statement,
                  to_string(found.sighting.signature), account_of(found, target));
  const std::string text = file_text(found, law, harness);
  try {
    report.file = save_case(settings.save, law.name, text);
    // The replay may be run from another folder, as it is under ctest.
    const std::string path = absolute(*report.file).lexically_normal().string();
    report.text += fmt::format("  Saved:  {}\n  Replay: {}{}{}\n", printable(path),
                               target.replay_before, shell_word(path), target.replay_after);
  } catch (const std::system_error& error) {
    report.text +=
        fmt::format("  The case could not be saved in {}: {}. Here it is:\n{}",
                    printable(settings.save.string()), error.code().message(), indented(text, ""));
  }
  return report;
}

std::string counts_of(const LawResult& result) {
  if (result.obstacle) return *result.obstacle;
  std::string text = fmt::format("{} run", result.run());
  const auto add = [&](Int count, std::string_view what) {
    if (count > 0) text += fmt::format(", {} {}", count, what);
  };
  add(result.failed, "failed");
  add(result.known_cases(), "known");
  add(result.skipped_cases(), "skipped");
  return text;
}

std::string share_of(const LawResult& result, std::string_view name) {
  const auto entry = result.coverage.find(name);
  if (entry == result.coverage.end()) return "-";
  const double percent =
      100.0 * static_cast<double>(entry->second) / static_cast<double>(result.run());
  return fmt::format("{:.{}f}%", percent, percent < 1 ? 1 : 0);
}

std::string refusal_shares(const LawResult& result) {
  constexpr std::string_view prefix = "refused ";
  std::map<int, std::string> shares;
  for (const auto& [name, count] : result.coverage) {
    if (name.starts_with(prefix))
      shares[std::stoi(name.substr(prefix.size()))] = share_of(result, name);
  }
  std::string text;
  for (const auto& [code, share] : shares)
    text += fmt::format("{}{}:{}", text.empty() ? "" : " ", code, share);
  return text;
}

std::string skips_and_known(const LawResult& result) {
  std::string text;
  for (const auto& [reason, count] : result.skipped) {
    text += fmt::format("skipped {:>6}  {}\n", count, printable(reason));
  }
  for (const auto& [title, count] : result.known) {
    text += fmt::format("known   {:>6}  {}\n", count, printable(title));
  }
  return text;
}

}  // namespace tensorlaws::detail
