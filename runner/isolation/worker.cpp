#include "runner/isolation/worker.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "runner/isolation/handshake.hpp"
#include "runner/support/text.hpp"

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
    : file_(make_shared_file()),
      header_(wire::map_header(file_.get())),
      process_(command, file_.get()) {
  declaration_ = read_handshake(first_line_from(process_));
  process_.take_output();
  process_.limit_memory(memory_mib << 20);
}

void Worker::send(std::span<const Trial> trials, const Profile& profile) {
  words_.clear();
  wire::put(words_, profile);
  for (const Trial& trial : trials) wire::put(words_, trial);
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

}  // namespace tensorlaws::detail
