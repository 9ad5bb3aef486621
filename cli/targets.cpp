#include "cli/targets.hpp"

#include <fmt/format.h>

#include "adapters/libraries/impl_subject.hpp"
#include "properties/mutants/subjects.hpp"
#include "runner/isolation/handshake.hpp"
#include "runner/isolation/wire.hpp"
#include "runner/model/reference_subject.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view mutant_prefix = "mutant:";

fs::path own_path() { return fs::read_symlink("/proc/self/exe"); }

/// Found from the tool's own place, so that an install can be moved.
fs::path python_side() {
  return (own_path().parent_path() / TENSORLAWS_PYTHON_FROM_BIN).lexically_normal();
}

bool is_shipped(const std::string& python) { return python == "numpy" || python == "torch"; }

/// How to name this tool in a command that is pasted anywhere.
std::string own_name() {
  const std::string invoked = own_arguments().at(0);
  return shell_word(invoked.find('/') == std::string::npos ? invoked : own_path().string());
}

Target python_target(const std::string& adapter, const SubjectChoice& choice) {
  const std::size_t colon = adapter.rfind(':');
  if (!is_shipped(adapter) && colon == std::string::npos) {
    throw UsageError(
        fmt::format("--python: {} is not numpy, torch or FILE.py:CLASS", in_quotes(adapter)));
  }
  const fs::path file = is_shipped(adapter) ? python_side() / (adapter + "_adapter.py")
                                            : fs::absolute(adapter.substr(0, colon));
  const std::string name = is_shipped(adapter) ? "Adapter" : adapter.substr(colon + 1);
  const std::string interpreter = choice.interpreter.value_or("python3");

  Target target{.name = adapter};
  target.command = Command{interpreter,
                           {interpreter, "-u", "-B", python_side() / "tensorlaws/_start.py", file,
                            name, operation_table()}};
  target.replay_before =
      fmt::format("{} replay --python {} ", own_name(),
                  shell_word(is_shipped(adapter) ? adapter : file.string() + ':' + name));
  if (choice.interpreter) {
    const bool is_path = interpreter.find('/') != std::string::npos;
    target.replay_before += "--interpreter " +
                            shell_word(is_path ? fs::absolute(interpreter).string() : interpreter) +
                            ' ';
  }
  if (choice.device) {
    target.command->arguments.push_back(*choice.device);
    target.replay_before += "--device " + shell_word(*choice.device) + ' ';
  }
  return target;
}

}  // namespace

std::shared_ptr<Subject> builtin_subject(const std::string& name) {
  if (name == "reference") return reference_subject();
  if (name == "impl") return impl_subject();
  if (name == "impl-views") return impl_views_subject();
  if (!name.starts_with(mutant_prefix)) {
    throw UsageError(fmt::format("--subject: {} is not reference, impl, impl-views or mutant:NAME",
                                 in_quotes(name)));
  }
  if (auto subject = mutants::subject_named(name.substr(mutant_prefix.size()))) return subject;
  throw UsageError(
      fmt::format("--subject: {} is no planted fault; `tensorlaws mutants --list` names them",
                  in_quotes(name)));
}

Target target_of(const SubjectChoice& choice) {
  if (choice.python) return python_target(*choice.python, choice);
  Target target{choice.subject, builtin_subject(choice.subject)};
  target.takes_any_profile = !choice.subject.starts_with(mutant_prefix);
  target.replay_before =
      fmt::format("{} replay --subject {} ", own_name(), shell_word(choice.subject));
  if (choice.subject != "reference") {
    target.command = Command{own_program(),
                             {own_arguments().at(0)},
                             {fmt::format("{}={}", wire::worker_variable, choice.subject)}};
  }
  return target;
}

std::optional<fs::path> shipped_findings(const SubjectChoice& choice) {
  if (!choice.python || !is_shipped(*choice.python)) return std::nullopt;
  return python_side() / "known" / *choice.python;
}

}  // namespace tensorlaws::detail
