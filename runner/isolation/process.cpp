#include "runner/isolation/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>

#include <fmt/format.h>

#include "runner/isolation/wire.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t output_kept = 1 << 20;

/// Unless the user says otherwise, a library sends no telemetry, leaves a GPU's memory to share,
/// and does not spin while it waits for arithmetic that never comes.
constexpr std::array<std::pair<const char*, const char*>, 5> subject_defaults{{
    {"DO_NOT_TRACK", "1"},
    {"HF_HUB_DISABLE_TELEMETRY", "1"},
    {"OPENBLAS_THREAD_TIMEOUT", "4"},
    {"ORT_DISABLE_TELEMETRY", "1"},
    {"XLA_PYTHON_CLIENT_PREALLOCATE", "false"},
}};

std::string signal_name(int number) {
  static const std::map<int, std::string> names{
      {SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},
      {SIGILL, "SIGILL"},   {SIGTRAP, "SIGTRAP"}, {SIGKILL, "SIGKILL"}, {SIGTERM, "SIGTERM"}};
  return names.contains(number) ? names.at(number) : fmt::format("signal {}", number);
}

Command with_subject_defaults(Command command) {
  std::vector<std::string>& own = command.environment;
  // A sanitizer that goes on after its report would leave no trace in the verdict.
  for (const char* name : {"UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
    const char* theirs = std::getenv(name);
    own.push_back(fmt::format("{}=halt_on_error=1:{}", name, theirs ? theirs : ""));
  }
  for (const auto& [name, value] : subject_defaults) {
    if (!std::getenv(name)) own.push_back(fmt::format("{}={}", name, value));
  }
  return command;
}

}  // namespace

Process::Process(const Command& command, int shared_file) {
  Ends control = make_socket();
  Ends output = make_pipe();
  const Descriptor nothing(checked(open("/dev/null", O_RDONLY | O_CLOEXEC), "/dev/null"));
  pid_ = spawn(with_subject_defaults(command),
               {{STDIN_FILENO, nothing.get()},
                {STDOUT_FILENO, output.writing.get()},
                {STDERR_FILENO, output.writing.get()},
                {wire::control_fd, control.writing.get()},
                {wire::shared_fd, shared_file}},
               true);
  family_.emplace(pid_);
  // Shrinking a crash would otherwise write a core file for each attempt. Only a limit of 1
  // also stops a dump that is piped to a program.
  const rlimit no_core{1, 1};
  prlimit(pid_, RLIMIT_CORE, &no_core, nullptr);
  fcntl(output.reading.get(), F_SETFL, O_NONBLOCK);
  control_ = std::move(control.reading);
  output_pipe_ = std::move(output.reading);
}

Process::~Process() {
  family_.reset();
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void Process::drain_output() {
  std::array<char, 65'536> chunk;
  const ssize_t count = read(output_pipe_.get(), chunk.data(), chunk.size());
  if (count == 0) output_pipe_ = {};
  if (count > 0) output_.append(chunk.data(), count);
  if (output_.size() > 2 * output_kept) output_.erase(0, output_.size() - output_kept);
}

std::string Process::listen() {
  family_->keep_up();
  std::array<pollfd, 2> fds{{{control_.get(), POLLIN, 0}, {output_pipe_.get(), POLLIN, 0}}};
  // Once the socket has closed, the exit is moments away.
  poll(fds.data(), fds.size(), control_.get() < 0 ? 1 : 10);
  if (fds[1].revents != 0) drain_output();
  if (fds[0].revents == 0) return {};
  std::array<char, 4096> chunk;
  const ssize_t count = read(control_.get(), chunk.data(), chunk.size());
  if (count > 0) return {chunk.data(), static_cast<std::size_t>(count)};
  control_ = {};
  return {};
}

void Process::tell(std::int64_t word) { send(control_.get(), &word, sizeof word, MSG_NOSIGNAL); }

std::optional<std::string> Process::ending() {
  // The child stays unreaped, so that its group's number is still ours to kill.
  siginfo_t info{};
  if (waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) < 0) return "it ended";
  if (info.si_pid == 0) return std::nullopt;
  if (info.si_code == CLD_EXITED) return fmt::format("it exited with status {}", info.si_status);
  return fmt::format("it died of {} ({})", signal_name(info.si_status), strsignal(info.si_status));
}

std::string Process::take_output() {
  drain_output();
  return std::exchange(output_, {});
}

std::string own_program() {
  // Valgrind answers `readlink` for the program that it runs, while the link leads to Valgrind.
  // The link serves once the file has been replaced, as by a build during a run.
  const std::filesystem::path file = std::filesystem::read_symlink("/proc/self/exe");
  return exists(file) ? file.string() : "/proc/self/exe";
}

std::vector<std::string> own_arguments() {
  std::vector<std::string> arguments;
  std::ifstream line("/proc/self/cmdline");
  for (std::string word; std::getline(line, word, '\0');) arguments.push_back(word);
  return arguments;
}

}  // namespace tensorlaws::detail
