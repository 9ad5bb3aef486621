#include "runner/explain/report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "runner/explain/abridge.hpp"
#include "runner/explain/calls.hpp"
#include "runner/explain/difference.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t most_steps_shown = 40;
constexpr std::size_t most_later_steps_shown = 5;

std::string code_name(int code) {
  if (code == Expect::any_code) return "any code";
  return fmt::format("{} (code {})", to_string(static_cast<Error>(code)), code);
}

std::string refusal_of(const Observation& seen) {
  const std::string code = seen.code == Expect::any_code ? "" : " with " + code_name(seen.code);
  return "was refused" + code +
         (seen.message.empty() ? "" : ": \"" + printable(abridged_message(seen.message)) + '"');
}

std::string value_text(Dtype dtype, std::optional<Bits> value) {
  return value ? element_text(dtype, *value) : "nothing";
}

}  // namespace

std::string to_string(const Signature& signature) {
  const std::string_view kind = kind_names.at(static_cast<std::size_t>(signature.kind));
  const bool noun = signature.kind == FailureKind::shape || signature.kind == FailureKind::cells ||
                    signature.kind == FailureKind::claim || signature.kind == FailureKind::type;
  return fmt::format(
      "{}: {}{}{}", name_of(blank_ops().at(signature.op)), noun ? "wrong " : "", kind,
      signature.refusal_code == 0 ? ""
                                  : ", where the spec says " + code_name(signature.refusal_code));
}

std::string summary_of(const Program& program, const Failure& failure) {
  const Step& step = program.steps[failure.step];
  const Signature& signature = failure.signature;
  const Observation& expected = failure.expected;
  const Observation& seen = failure.seen;
  const Dtype dtype = program.setup.dtype();
  const std::string tensor =
      variable_of(program, shown_by(step)) + (failure.is_of_first_call ? " of the first call" : "");
  const std::string call = std::holds_alternative<op::Inspect>(step.op)
                               ? "reading " + tensor
                               : std::string(name_of(step.op));
  if (seen.outcome == Outcome::out_of_memory) return call + " ran out of memory";
  if (seen.outcome == Outcome::misbehaved || signature.kind == FailureKind::crash ||
      signature.kind == FailureKind::hang) {
    return fmt::format("during {}, {}", call, printable(abridged_message(seen.message)));
  }
  if (seen.outcome == Outcome::blundered) {
    return fmt::format("{} met a programming error, which is never a right refusal: \"{}\"", call,
                       printable(abridged_message(seen.message)));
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
    return fmt::format("{} of {}: expected {}, got {}", call, tensor,
                       value_text(dtype, expected.value), value_text(dtype, seen.value));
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
  if (signature.kind == FailureKind::type) {
    return fmt::format("{}: expected the type {}, got {}", tensor, expected.dtype,
                       printable(abridged_message(seen.dtype)));
  }
  if (!expected.cells || !seen.cells) return tensor + ": it gave no cells";
  return fmt::format("{}: {}", tensor,
                     first_difference(dtype, dims, *expected.cells, *seen.cells, expected.samples));
}

std::string listing(const Program& program, std::optional<std::size_t> marked, Language language) {
  const std::string_view comment = language == Language::python ? "#" : "//";
  if (program.setup.calls > 0)
    return indented(opening_of(program.setup, language) + compiled_calls(program, marked), "    ");
  const std::size_t centre = marked.value_or(program.steps.size() - 1);
  const std::size_t first = centre < most_steps_shown ? 0 : centre + 1 - most_steps_shown;
  std::string text = indented(opening_of(program.setup, language), "    ");
  if (first > 0) text += fmt::format("    {} {} earlier steps\n", comment, first);
  for (std::size_t k = first;
       k < std::min(program.steps.size(), centre + 1 + most_later_steps_shown); ++k) {
    if (k > centre && role_of(program.steps[k].op) == Role::look) continue;
    const std::string call = call_of(program.steps[k], program, language);
    const std::string lead = call.starts_with(comment) ? "" : fmt::format("{} ", comment);
    text += fmt::format("    {}{}\n", call, marked == k ? "  " + lead + "<-- here" : "");
  }
  return text;
}

std::string explanation(const Trial& trial, const Failure& failure, Language language,
                        const std::string& last_words) {
  std::string text = fmt::format("\n{}\n  {}\n", listing(trial.program, failure.step, language),
                                 summary_of(trial.program, failure));
  const Observation& expected = failure.expected;
  const Observation& seen = failure.seen;
  if (language == Language::python && seen.message.find("NotImplementedError") != std::string::npos)
    text += "  To skip a request that the library does not offer, raise tensorlaws.Unsupported.\n";
  if (trial.program.setup.is_huge)
    text += "  A cycling tensor counts up to 101, and then starts again from 1.\n";
  if (failure.is_of_first_call)
    text += "  That call had other inputs. Its outputs are looked at after the second call.\n";
  if (failure.signature.kind == FailureKind::claim) {
    text += "  The subject agrees with the reference: it is the expectation that differs.\n";
  }
  if (expected.cells && seen.cells && seen.dims && seen.dims == expected.dims) {
    const std::string both =
        grids(trial.program.setup.dtype(), *seen.dims, *expected.cells, *seen.cells);
    if (!both.empty()) text += '\n' + indented(both, "    ");
  }
  return text + from_the_subject(last_words);
}

std::string from_the_subject(const std::string& last_words) {
  if (last_words.empty()) return {};
  return "\n  From the subject:\n" + indented(abridged_output(last_words), "  | ");
}

}  // namespace tensorlaws::detail
