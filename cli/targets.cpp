#include "cli/targets.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <set>

#include <fmt/format.h>

#include "cli/relay.hpp"
#include "libraries/impl/impl_subject.hpp"
#include "mutants/subjects.hpp"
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
fs::path shared_folder() { return own_path().parent_path().parent_path() / "share/tensorlaws"; }

fs::path python_package() {
  const fs::path beside = shared_folder() / "python/tensorlaws";
  // In a wheel, the package is the folder that holds bin/ and share/.
  return exists(beside) ? beside : own_path().parent_path().parent_path();
}

/// The names of the libraries whose Python adapters ship with the tool.
std::set<std::string> shipped_adapters() {
  std::set<std::string> adapters;
  for (const auto& entry : fs::directory_iterator(shared_folder() / "libraries")) {
    const fs::path& folder = entry.path();
    std::string file = folder.filename().string() + "_adapter.py";
    std::ranges::replace(file, '-', '_');
    if (exists(folder / file)) adapters.insert(folder.filename());
  }
  return adapters;
}

/// Where the class of an adapter is, as a file or a module, and its name.
std::pair<std::string, std::string> class_of(const std::string& adapter) {
  const auto shipped = shipped_adapters();
  if (shipped.contains(adapter)) {
    std::string module = "tensorlaws.libraries." + adapter;
    std::ranges::replace(module, '-', '_');
    return {module, "Adapter"};
  }
  const std::size_t colon = adapter.rfind(':');
  if (colon == std::string::npos) {
    std::string names;
    for (const std::string& name : shipped) names += name + ", ";
    throw UsageError(
        fmt::format("--python: {} is not {}array-api:MODULE, MODULE:CLASS or FILE.py:CLASS",
                    in_quotes(adapter), names));
  }
  const std::string where = adapter.substr(0, colon);
  std::error_code absent;
  const bool is_file = where.ends_with(".py") || where.find('/') != std::string::npos ||
                       fs::is_regular_file(where, absent);
  return {is_file ? fs::absolute(where).string() : where, adapter.substr(colon + 1)};
}

/// How to name this tool in a command that is pasted anywhere.
std::string own_name() {
  const std::string invoked = own_arguments().at(0);
  return shell_word(invoked.find('/') == std::string::npos ? invoked : own_path().string());
}

/// `flags` choose the subject.
void add_commands(Target& target, const std::string& flags) {
  target.replay_before = fmt::format("{} replay {} ", own_name(), flags);
  target.shrink_before = fmt::format("{} shrink {} ", own_name(), flags);
}

Target python_target(const std::string& adapter, const SubjectChoice& choice) {
  const auto [where, name] = class_of(adapter);
  const std::string interpreter = choice.interpreter.value_or("python3");
  Target target{.name = adapter};
  target.command = Command{
      interpreter,
      {interpreter, "-u", "-B", python_package() / "_start.py", where, name, operation_table()}};
  std::string flags =
      "--python " + shell_word(shipped_adapters().contains(adapter) ? adapter : where + ':' + name);
  if (choice.interpreter) {
    const bool is_path = interpreter.find('/') != std::string::npos;
    flags +=
        " --interpreter " + shell_word(is_path ? fs::absolute(interpreter).string() : interpreter);
  }
  if (choice.device) {
    target.device = *choice.device;
    target.command->arguments.push_back(*choice.device);
    flags += " --device " + shell_word(*choice.device);
  }
  add_commands(target, flags);
  return target;
}

Target worker_target(const std::string& command, const std::optional<std::string>& trace) {
  if (trace && !std::ofstream(*trace))
    throw UsageError(
        fmt::format("--trace: cannot write {}: {}", in_quotes(*trace), std::strerror(errno)));
  // The name goes into case files, which never hold a command.
  Target target{.name = "worker"};
  target.command = Command{own_program(),
                           {own_arguments().at(0), command, trace.value_or("")},
                           {fmt::format("{}={}", wire::child_variable, relay_brief)}};
  add_commands(target, "--worker " + shell_word(command));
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
  if (choice.worker) return worker_target(*choice.worker, choice.trace);
  Target target{choice.subject, builtin_subject(choice.subject)};
  target.takes_any_profile = !choice.subject.starts_with(mutant_prefix);
  add_commands(target, "--subject " + shell_word(choice.subject));
  if (choice.subject != "reference") {
    target.command = Command{own_program(),
                             {own_arguments().at(0)},
                             {fmt::format("{}={}", wire::child_variable, choice.subject)}};
  }
  return target;
}

}  // namespace tensorlaws::detail
