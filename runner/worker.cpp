#include "runner/worker.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <fmt/core.h>

#include "runner/greeting.hpp"
#include "runner/text.hpp"

namespace tensorlaws::detail {
namespace {

using Clock = std::chrono::steady_clock;

/// Importing a large library, or opening a device, can take minutes.
constexpr Seconds longest_start{300};

Descriptor make_shared_file() {
  Descriptor file(checked(memfd_create("tensorlaws", MFD_CLOEXEC), "memfd_create"));
  checked(ftruncate(file.get(), wire::batch_offset), "ftruncate");
  return file;
}

std::shared_ptr<wire::Header> map_header(int fd) {
  void* page = mmap(nullptr, wire::batch_offset, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  checked(page == MAP_FAILED ? -1 : 0, "mmap");
  return {static_cast<wire::Header*>(page),
          [](void* mapped) { munmap(mapped, wire::batch_offset); }};
}

std::string first_line_from(Process& process) {
  const auto start = Clock::now();
  std::string line;
  while (!line.ends_with('\n')) {
    auto ending = process.ending();
    const std::string heard = process.listen();
    line += heard;
    if (Clock::now() - start > longest_start) ending = "it was not ready after 5 minutes";
    if (ending && heard.empty()) {
      throw UsageError(fmt::format("the subject would not start: {}\n{}", *ending,
                                   indented(process.take_output(), "  ")));
    }
  }
  return line;
}

}  // namespace

Worker::Worker(const Command& command, Int memory_mib)
    : file_(make_shared_file()), header_(map_header(file_.get())), process_(command, file_.get()) {
  const Scope scope = read_greeting(first_line_from(process_));
  profile_ = scope.profile;
  operations_ = scope.operations;
  process_.take_output();
  process_.limit_memory(memory_mib << 20);
}

void Worker::send(std::span<const Trial> trials, const Profile& profile) {
  words_.clear();
  for (const Trial& trial : trials) wire::put(words_, trial, profile);
  wire::write_at(file_.get(), wire::batch_offset, words_);
  header_->cases_done = 0;
  header_->trace_bytes = 0;
  header_->progress.step = 0;
  sent_ = trials.size();
  process_.tell(static_cast<Int>(std::span(words_).size_bytes()));
}

Worker::Reply Worker::receive(const std::function<Seconds(std::size_t, std::size_t)>& deadline) {
  Reply reply;
  // A subject with a wild pointer may have written anything to the header.
  const auto running = [&] { return std::min<std::size_t>(header_->cases_done, sent_ - 1); };
  std::size_t timed = 0;
  auto since = Clock::now();
  while (!reply.death && process_.listen().empty()) {
    const std::size_t step = header_->progress.step;
    if (const auto ending = process_.ending()) {
      reply.death = {false, header_->progress.step, *ending};
    } else if (timed != running()) {
      timed = running();
      since = Clock::now();
    } else if (const Seconds allowed = deadline(timed, step); Clock::now() - since > allowed) {
      reply.death = {true, step,
                     fmt::format("it was still running after {:.3g} s", allowed.count())};
    }
  }

  const std::size_t done = !reply.death ? sent_ : reply.death->hung ? timed : running();
  try {
    const std::size_t traces_at = wire::batch_offset + std::span(words_).size_bytes();
    const auto size = static_cast<std::size_t>(lseek(file_.get(), 0, SEEK_END));
    wire::read_at(file_.get(), traces_at, std::min<std::size_t>(header_->trace_bytes, size),
                  words_);
    wire::Cursor cursor = words_;
    while (reply.traces.size() < done) reply.traces.push_back(wire::take_trace(cursor));
  } catch (const std::exception&) {
    reply.death = {false, 0, "it corrupted its own results"};
  }
  return reply;
}

std::string Worker::last_words() {
  const auto& note = header_->progress.note;
  const std::string text(note.data(), strnlen(note.data(), note.size()));
  return (text.empty() ? text : text + "\n") + process_.take_output();
}

const std::optional<std::string>& worker_brief() {
  static const auto brief = []() -> std::optional<std::string> {
    const char* text = std::getenv(wire::worker_variable);
    if (!text) return std::nullopt;
    std::string copy = text;
    // A program that the subject starts is no worker.
    unsetenv(wire::worker_variable);
    return copy;
  }();
  return brief;
}

void serve(Subject& subject) {
  for (const int fd : {wire::control_fd, wire::shared_fd}) fcntl(fd, F_SETFD, FD_CLOEXEC);
  const auto header = map_header(wire::shared_fd);
  // What was printed before a crash must not be left in a buffer.
  std::fflush(nullptr);
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  dprintf(wire::control_fd, "%s\n", greeting_of(subject).c_str());

  wire::Words batch;
  wire::Words results;
  Profile profile;
  std::size_t bytes = 0;
  while (TEMP_FAILURE_RETRY(read(wire::control_fd, &bytes, sizeof bytes)) == sizeof bytes) {
    wire::read_at(wire::shared_fd, wire::batch_offset, bytes, batch);
    for (wire::Cursor cursor = batch; !cursor.empty(); ++header->cases_done) {
      const Trial trial = wire::take_trial(cursor, profile);
      results.clear();
      wire::put(results, subject.run(trial.program, trial.outline, profile, header->progress));
      wire::write_at(wire::shared_fd, wire::batch_offset + bytes + header->trace_bytes, results);
      header->trace_bytes += static_cast<Int>(std::span(results).size_bytes());
    }
    if (write(wire::control_fd, "", 1) != 1) break;
  }
  std::_Exit(0);
}

}  // namespace tensorlaws::detail
