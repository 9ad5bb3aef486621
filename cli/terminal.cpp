#include "cli/terminal.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <iostream>

namespace tensorlaws::detail {
namespace {

std::atomic<int> caught = 0;

}  // namespace

void show_progress(std::string_view text) {
  static const bool is_terminal = isatty(STDERR_FILENO) != 0;
  if (is_terminal) std::cerr << "\r\x1b[K" << text << std::flush;
}

void catch_interruptions() {
  struct sigaction action = {};
  action.sa_handler = [](int number) {
    // `timeout` and CI runners send one SIGTERM twice, so only Ctrl-C is impatient.
    if (caught.exchange(number) != SIGINT || number != SIGINT) return;
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  };
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // One that is ignored, as under `nohup`, stays so.
    struct sigaction before = {};
    sigaction(number, nullptr, &before);
    if (before.sa_handler != SIG_IGN) sigaction(number, &action, nullptr);
  }
}

int interruption() { return caught; }

}  // namespace tensorlaws::detail
