#include "runner/isolation/child.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "runner/isolation/handshake.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

using Clock = std::chrono::steady_clock;

/// Importing a large library, or opening a device, can take minutes.
constexpr Seconds longest_start{300};

/// A limit on the size of files holds for the one that carries the cases, though it is in memory.
void require_file_size(std::size_t bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  if (bytes < limit.rlim_cur) return;
  throw UsageError(
      fmt::format("the limit on file size, {} bytes, is too low for the file that carries cases to "
                  "the subject: "
                  "raise it with ulimit -f, or lower TENSORLAWS_MAX_CELLS",
                  limit.rlim_cur));
}

Descriptor make_shared_file() {
  require_file_size(wire::batch_offset);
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

Child::Child(const Command& command, Int memory_mib)
    : file_(make_shared_file()),
      header_(wire::map_header(file_.get())),
      process_(command, file_.get()),
      memory_bytes_(memory_mib << 20) {
  await_declaration();
  resident_at_start_ = process_.family().resident_bytes();
}

void Child::await_declaration() {
  declaration_ = read_handshake(first_line_from(process_));
  process_.take_output();
  process_.family().survey();
}

void Child::enter(const std::string& item) {
  checked(pwrite(file_.get(), item.data(), item.size(), wire::batch_offset), "the file of cases");
  process_.tell(-std::ssize(item));
  is_busy_ = true;
  await_declaration();
  is_busy_ = false;
}

std::string Child::dismiss(Seconds allowed) {
  if (is_busy_) return {};
  process_.take_output();
  process_.tell(0);
  const auto start = Clock::now();
  while (!process_.ending() && Clock::now() - start < allowed) process_.listen();
  const std::string output = process_.take_output();
  const std::size_t mark = output.find(wire::teardown_mark);
  return mark == std::string::npos ? "" : indented(output.substr(mark), "");
}

void Child::send(std::span<const Trial> trials, const Profile& profile, bool capped) {
  words_.clear();
  wire::put(words_, profile);
  for (const Trial& trial : trials)
    wire::put(words_, trial, declaration_.language, capped ? memory_bytes_ : 0);
  start_batch(trials.size());
}

void Child::send(std::string_view lines) {
  has_sent_lines_ = true;
  wire::put_lines(words_, lines);
  start_batch(std::ranges::count(lines, '\n'));
}

void Child::start_batch(std::size_t cases) {
  require_file_size(wire::batch_offset + std::span(words_).size_bytes());
  wire::write_at(file_.get(), wire::batch_offset, std::as_bytes(std::span(words_)));
  header_->cases_done = 0;
  header_->trace_bytes = 0;
  header_->progress.step = 0;
  sent_ = cases;
  is_busy_ = true;
  resident_before_case_ = process_.family().resident_bytes();
  process_.tell(static_cast<Int>(std::span(words_).size_bytes()));
}

Child::Reply Child::receive(const Deadline& deadline, const std::function<Stop()>& stop,
                            std::optional<Int> huge_bytes) {
  Reply reply;
  // A subject with a wild pointer may have written anything to the header.
  const auto place = [&] {
    return std::pair<std::size_t, std::size_t>(
        std::min<std::size_t>(header_->cases_done, sent_ - 1), header_->progress.step);
  };
  std::pair<std::size_t, std::size_t> at{0, 0};
  auto since = Clock::now();
  auto polled = since;
  bool finished = false;
  while (!reply.death) {
    finished = !process_.listen().empty();
    const auto ending = finished ? std::nullopt : process_.ending();
    const auto before = std::exchange(at, place());
    const bool moved = at != before;
    const auto now = Clock::now();
    const Seconds taken = now - since;
    reply.time_by_step[before] += now - std::exchange(polled, now);
    if (moved || finished) {
      reply.slowest_step = std::max(reply.slowest_step, taken);
      since = now;
    }
    // Memory that earlier cases left behind is no fault of this one's.
    const Int resident = process_.family().resident_bytes();
    const bool is_between_cases = finished || at.first != before.first;
    if (is_between_cases) resident_before_case_ = resident;
    reply.is_full = is_between_cases && resident - resident_at_start_ > memory_bytes_;
    if (finished) break;
    if (ending) {
      reply.death = {Death::Cause::crash, at.second, *ending};
    } else if (const Stop wanted = stop();
               reply.is_full || wanted == Stop::now || (wanted == Stop::soon && moved)) {
      break;
    } else if (huge_bytes &&
               process_.family().resident_bytes(false) - resident_before_case_ > *huge_bytes) {
      // A C++ subject's input is one small file, mapped many times over, so files do not count.
      reply.death = {Death::Cause::memory, at.second,
                     fmt::format("it ran out of memory, after {} MiB", *huge_bytes >> 20)};
    } else if (!huge_bytes && resident - resident_before_case_ > memory_bytes_) {
      reply.death = {Death::Cause::memory, at.second,
                     fmt::format("it ran out of memory: it used more than TENSORLAWS_MEMORY_MIB={}",
                                 memory_bytes_ >> 20)};
    } else if (const Seconds allowed = deadline(at.first); !moved && taken > allowed) {
      reply.death = {Death::Cause::hang, at.second,
                     fmt::format("it was still running after {:.3g} s (see TENSORLAWS_DEADLINE)",
                                 allowed.count())};
    }
  }

  is_busy_ = !finished;
  const std::size_t done = finished ? sent_ : at.first;
  const auto size = static_cast<std::size_t>(lseek(file_.get(), 0, SEEK_END));
  require_file_size(size);
  try {
    const std::size_t traces_at = wire::batch_offset + std::span(words_).size_bytes();
    wire::read_at(file_.get(), traces_at, std::min<std::size_t>(header_->trace_bytes, size),
                  words_);
    wire::Cursor cursor = words_;
    if (has_sent_lines_) reply.lines = wire::text_of(words_);
    while (!has_sent_lines_ && reply.traces.size() < done)
      reply.traces.push_back(wire::take_trace(cursor));
  } catch (const std::exception&) {
    reply.death = {Death::Cause::crash, 0, "it corrupted its own results"};
  }
  return reply;
}

}  // namespace tensorlaws::detail
