#include "runner/isolation/spawn.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstring>

#include <fmt/format.h>

#include "runner/support/settings.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

/// A copy of `fd` that is clear of the standard numbers, and of those that a child's take.
Descriptor raised(int fd) { return Descriptor(checked(fcntl(fd, F_DUPFD_CLOEXEC, 10), "dup")); }

Ends owned(const std::array<int, 2>& fds) {
  const Descriptor first(fds[0]);
  const Descriptor second(fds[1]);
  return {raised(fds[0]), raised(fds[1])};
}

std::vector<char*> pointers(std::vector<std::string>& words) {
  std::vector<char*> list;
  list.reserve(words.size() + 1);
  for (std::string& word : words) list.push_back(word.data());
  list.push_back(nullptr);
  return list;
}

std::vector<std::string> environment_with(const std::vector<std::string>& own) {
  std::vector<std::string> all = own;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view inherited = *entry;
    const std::string_view name = inherited.substr(0, inherited.find('=') + 1);
    // GoogleTest's variables would shard the child's one test away, or overwrite our reports.
    const bool steers_tests = name.starts_with("GTEST_") || name == "TEST_PREMATURE_EXIT_FILE=" ||
                              name == "XML_OUTPUT_FILE=";
    const auto replaces = [&](const std::string& ours) { return ours.starts_with(name); };
    if (!steers_tests && std::ranges::none_of(own, replaces)) all.emplace_back(inherited);
  }
  return all;
}

}  // namespace

Ends make_pipe() {
  std::array<int, 2> fds{};
  checked(pipe2(fds.data(), O_CLOEXEC), "pipe");
  return owned(fds);
}

Ends make_socket() {
  std::array<int, 2> fds{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds.data()), "socketpair");
  return owned(fds);
}

pid_t spawn(const Command& command, const std::map<int, int>& given, bool in_its_own_group) {
  std::map<int, Descriptor> copies;
  for (const auto& [number, ours] : given) copies[number] = raised(ours);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto& [number, ours] : copies)
    posix_spawn_file_actions_adddup2(&actions, ours.get(), number);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (in_its_own_group) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = environment_with(command.environment);
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, command.program.c_str(), &actions, &attributes,
                                 pointers(arguments).data(), pointers(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error == 0) return pid;
  throw UsageError(
      fmt::format("cannot run {}: {}", in_quotes(command.program), std::strerror(error)));
}

}  // namespace tensorlaws::detail
