#include "runner/isolation/process_family.hpp"

#include <fcntl.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <string>

#include <fmt/format.h>

namespace tensorlaws::detail {
namespace {

constexpr std::chrono::milliseconds between_surveys{100};

/// What a forked child still shares with its parent is counted there.
Int private_bytes_of(pid_t pid) {
  std::ifstream totals(fmt::format("/proc/{}/smaps_rollup", pid));
  Int kib = 0;
  for (std::string word; totals >> word;) {
    if (word == "Private_Dirty:") totals >> kib;
  }
  return kib << 10;
}

}  // namespace

ProcessFamily::Tripwire::Tripwire(pid_t group) {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "pipe");
  reading = Descriptor(ends[0]);
  writing = Descriptor(ends[1]);
  for (const int end : ends) {
    fcntl(end, F_SETOWN, -group);
    fcntl(end, F_SETSIG, SIGKILL);
    fcntl(end, F_SETFL, O_ASYNC);
  }
}

ProcessFamily::ProcessFamily(pid_t head) : head_(head) { tripwires_.try_emplace(head, head); }

ProcessFamily::~ProcessFamily() {
  try {
    survey();
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the known ones still die
  }
  // A fork of ours may hold the tripwires open.
  for (const auto& [group, tripwire] : tripwires_) kill(-group, SIGKILL);
  kill(head_, SIGKILL);
}

void ProcessFamily::keep_up() {
  if (std::chrono::steady_clock::now() - surveyed_ > between_surveys) survey();
}

void ProcessFamily::survey() {
  std::erase_if(tripwires_, [](const auto& entry) { return kill(-entry.first, 0) != 0; });
  descendants_bytes_ = 0;
  survey_children_of(head_);
  surveyed_ = std::chrono::steady_clock::now();
}

void ProcessFamily::survey_children_of(pid_t parent) {
  // Each thread has children of its own, and any of them may end meanwhile.
  std::error_code gone;
  for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", parent), gone), end;
       !gone && thread != end; thread.increment(gone)) {
    std::ifstream children(thread->path() / "children");
    for (pid_t child = 0; children >> child;) {
      if (const pid_t group = getpgid(child); group > 1 && group != getpgrp())
        tripwires_.try_emplace(group, group);
      descendants_bytes_ += private_bytes_of(child);
      survey_children_of(child);
    }
  }
}

Int ProcessFamily::resident_bytes(bool with_files) const {
  Int mapped = 0;
  Int resident = 0;
  Int of_files = 0;
  std::ifstream(fmt::format("/proc/{}/statm", head_)) >> mapped >> resident >> of_files;
  return (resident - (with_files ? 0 : of_files)) * getpagesize() + descendants_bytes_;
}

}  // namespace tensorlaws::detail
