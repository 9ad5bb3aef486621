#include "runner/report.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <fmt/format.h>

#include "runner/calls.hpp"
#include "runner/difference.hpp"
#include "runner/text.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t most_steps_shown = 40;
constexpr std::size_t most_later_steps_shown = 5;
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

/// The steps around `marked`. Those after it matter too, where one has corrupted memory.
std::string listing(const Program& program, std::optional<std::size_t> marked,
                    const Target& target) {
  const Language language = target.is_python ? Language::python : Language::cpp;
  const std::string_view comment = target.is_python ? "#" : "//";
  const std::size_t centre = marked.value_or(program.steps.size() - 1);
  const std::size_t first = centre < most_steps_shown ? 0 : centre + 1 - most_steps_shown;
  std::string text = first == 0 ? "" : fmt::format("    {} {} earlier steps\n", comment, first);
  for (std::size_t k = first;
       k < std::min(program.steps.size(), centre + 1 + most_later_steps_shown); ++k) {
    if (k > centre && role_of(program.steps[k].op) == Role::look) continue;
    const std::string call = call_of(program.steps[k], program, language);
    const std::string lead = call.starts_with(comment) ? "" : fmt::format("{} ", comment);
    text += fmt::format("    {}{}\n", call, marked == k ? "  " + lead + "<-- here" : "");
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
  std::string text = fmt::format("\n{}\n  {}\n", listing(trial.program, failure.step, target),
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

std::string account_of(const Counterexample& found, const Target& target, const Profile& profile) {
  const Trial& last = found.trials.back();
  if (!found.failure) {
    return fmt::format(
        "\n{}\n  {}\n  It did not fail again, alone or after the same cases, so it is not shrunk.\n"
        "  Look for uninitialised memory or a race.\n",
        listing(last.program, found.sighting.step, target), found.sighting.summary);
  }
  std::string text;
  const std::size_t earlier = found.trials.size() - 1;
  if (earlier > 0) {
    text += fmt::format("\n  It fails only after {} earlier case{} in the same process:\n", earlier,
                        earlier == 1 ? "" : "s");
    for (std::size_t k = 0; k < std::min(earlier, most_earlier_cases_shown); ++k) {
      const Program& program = found.trials[k].program;
      text += '\n' + listing(program, std::nullopt, target);
    }
    text += "\n  and then, with a new adapter:\n";
  }
  text += explanation(last, *found.failure, target, found.last_words) + advice_on(last, profile);
  if (found.failure->signature.kind == Kind::claim) {
    text +=
        "  The reference breaks this law too, so the fault is in tensorlaws. Please report it.\n";
  }
  return text;
}

}  // namespace tensorlaws::detail
