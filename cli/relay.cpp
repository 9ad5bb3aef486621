#include "cli/relay.hpp"

#include <sys/wait.h>

#include <condition_variable>
#include <csignal>
#include <iostream>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "runner/isolation/serve.hpp"
#include "runner/protocol/protocol_subject.hpp"
#include "runner/protocol/shell_channel.hpp"

namespace tensorlaws::detail {
namespace {

constexpr int deadlines_for_hello = 6;

std::shared_ptr<Subject> after_hello(Channel& channel) {
  const Seconds allowed = deadlines_for_hello * settings_from_environment().deadline;
  const std::jthread watch([allowed](const std::stop_token& answered) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    if (std::condition_variable_any().wait_for(lock, answered, allowed,
                                               [&] { return answered.stop_requested(); }))
      return;
    fmt::print(
        stderr,
        "\nthe worker did not answer hello in {:g} s (see TENSORLAWS_DEADLINE). Does it flush?\n",
        allowed.count());
    std::_Exit(could_not_run);
  });
  return protocol_subject(channel);
}

}  // namespace

void relay(const std::string& command, const std::string& trace) {
  ShellChannel channel(command, trace);
  std::shared_ptr<Subject> subject;
  try {
    subject = after_hello(channel);
    serve(*subject);
    std::_Exit(0);
  } catch (const Ended& ended) {
    if (!subject)
      std::cout << R"(the worker ended before it answered {"op":"hello","protocol":1})"
                << std::endl;
    if (WIFSIGNALED(ended.status)) {
      std::signal(WTERMSIG(ended.status), SIG_DFL);
      std::raise(WTERMSIG(ended.status));
    }
    std::_Exit(WEXITSTATUS(ended.status));
  }
}

}  // namespace tensorlaws::detail
