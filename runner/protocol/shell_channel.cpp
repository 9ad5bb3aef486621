#include "runner/protocol/shell_channel.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>

#include "runner/isolation/spawn.hpp"
#include "runner/isolation/wire.hpp"

namespace tensorlaws::detail {

ShellChannel::ShellChannel(const std::string& command, const std::string& trace) {
  if (!trace.empty()) trace_.open(trace, std::ios::app | std::ios::binary);
  Ends in = make_pipe();
  Ends out = make_pipe();
  for (const int ours : {wire::control_fd, wire::shared_fd}) fcntl(ours, F_SETFD, FD_CLOEXEC);
  pid_ = spawn({"/bin/sh", {"sh", "-c", command}},
               {{STDIN_FILENO, in.reading.get()}, {STDOUT_FILENO, out.writing.get()}}, false);
  requests_ = std::move(in.writing);
  answers_ = std::move(out.reading);
  fcntl(requests_.get(), F_SETFL, O_NONBLOCK);
  std::signal(SIGPIPE, SIG_IGN);
}

void ShellChannel::record(char mark, std::string_view line) {
  if (trace_.is_open()) trace_ << mark << ' ' << line << std::endl;
}

std::optional<std::string> ShellChannel::take_answer(std::size_t longest) {
  std::optional<std::string> answer;
  std::size_t start = 0;
  while (!answer) {
    const std::size_t end = received_.find('\n', std::max(start, searched_));
    std::string_view line = std::string_view(received_).substr(start, end - start);
    if (line.size() > longest) throw LineTooLong{std::string(line.substr(0, 200))};
    if (end == std::string::npos) break;
    start = end + 1;
    // Some runtimes begin their output with a byte-order mark.
    if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
    if (line.find_first_not_of('\r') == line.npos) continue;
    record(line.starts_with('{') ? '<' : '#', line);
    if (line.starts_with('{')) {
      answer = line;
    } else {
      std::cout << line << std::endl;
    }
  }
  received_.erase(0, start);
  searched_ = answer ? 0 : received_.size();
  return answer;
}

void ShellChannel::wait_for_either(std::string_view& unsent) {
  std::array<pollfd, 2> fds{
      {{answers_.get(), POLLIN, 0}, {unsent.empty() ? -1 : requests_.get(), POLLOUT, 0}}};
  // A process that the worker has started may keep its output open after it has ended.
  poll(fds.data(), fds.size(), answers_.get() < 0 ? 1 : 20);
  if (fds[1].revents != 0) {
    const ssize_t count = write(requests_.get(), unsent.data(), unsent.size());
    if (count > 0) unsent.remove_prefix(count);
    if (count < 0 && errno == EPIPE) requests_ = {};
  }
  if (fds[0].revents != 0) {
    std::array<char, 65'536> chunk;
    const ssize_t count = read(answers_.get(), chunk.data(), chunk.size());
    if (count > 0) received_.append(chunk.data(), count);
    if (count == 0) answers_ = {};
  } else if (int status = 0; fds[1].revents == 0 && waitpid(pid_, &status, WNOHANG) == pid_) {
    std::cout << received_ << std::flush;
    throw Ended{status};
  }
}

std::string ShellChannel::ask(const std::string& request, std::size_t longest) {
  record('>', request);
  const std::string line = request + '\n';
  std::string_view unsent = line;
  unsent.remove_prefix(std::max<ssize_t>(write(requests_.get(), unsent.data(), unsent.size()), 0));
  std::optional<std::string> answer = take_answer(longest);
  while (!answer) {
    wait_for_either(unsent);
    answer = take_answer(longest);
  }
  return std::move(*answer);
}

}  // namespace tensorlaws::detail
