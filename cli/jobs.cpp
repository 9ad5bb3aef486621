#include "cli/jobs.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <deque>
#include <iostream>
#include <map>
#include <memory>

#include "runner/descriptor.hpp"

namespace tensorlaws::detail {
namespace {

using Counter = std::atomic<std::size_t>;
using Work = std::function<Json(std::size_t)>;

/// A process that takes items from a shared counter, and sends back each result.
class Job {
 public:
  Job(Counter& next, std::size_t count, const Work& work) {
    std::array<int, 2> ends{};
    checked(pipe2(ends.data(), O_CLOEXEC), "pipe");
    results_ = Descriptor(ends[0]);
    const Descriptor sending(ends[1]);
    pid_ = checked(fork(), "fork");
    if (pid_ != 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (std::size_t item = next++; item < count; item = next++) {
      Json message{{"item", item}};
      try {
        message["result"] = work(item);
      } catch (const std::exception& error) {
        message["error"] = error.what();
      }
      // CBOR carries any bytes, and a path need not be UTF-8.
      const std::vector<std::uint8_t> bytes = Json::to_cbor(message);
      const std::size_t size = bytes.size();
      if (write(sending.get(), &size, sizeof size) < 0 ||
          write(sending.get(), bytes.data(), size) < 0)
        break;
    }
    std::_Exit(0);
  }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }

  int fd() const { return results_.get(); }

  /// The next message, or nothing if the job has ended.
  std::optional<Json> receive() {
    std::size_t size = 0;
    std::vector<std::uint8_t> bytes;
    if (read_fully(&size, sizeof size)) bytes.resize(size);
    if (!bytes.empty() && read_fully(bytes.data(), size)) return Json::from_cbor(bytes);
    results_ = {};
    return std::nullopt;
  }

 private:
  bool read_fully(void* buffer, std::size_t size) const {
    for (std::size_t done = 0; done < size;) {
      const ssize_t count = read(fd(), static_cast<char*>(buffer) + done, size - done);
      if (count <= 0) return false;
      done += count;
    }
    return true;
  }

  pid_t pid_ = 0;
  Descriptor results_;
};

}  // namespace

std::size_t available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void run_in_jobs(std::size_t count, std::size_t jobs, const Work& work,
                 const std::function<bool(std::size_t, const Json&)>& use) {
  if (std::min(jobs, count) <= 1) {
    for (std::size_t item = 0; item < count && use(item, work(item));) ++item;
    return;
  }
  void* page =
      mmap(nullptr, sizeof(Counter), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  checked(page == MAP_FAILED ? -1 : 0, "mmap");
  const std::shared_ptr<Counter> next(new (page) Counter(0),
                                      [](void* mapped) { munmap(mapped, sizeof(Counter)); });
  std::cout.flush();
  std::deque<Job> running;
  while (running.size() < std::min(jobs, count)) running.emplace_back(*next, count, work);

  std::map<std::size_t, Json> arrived;
  for (std::size_t item = 0; item < count; ++item) {
    while (!arrived.contains(item)) {
      std::vector<pollfd> fds;
      fds.reserve(running.size());
      for (const Job& job : running) fds.push_back({job.fd(), POLLIN, 0});
      if (std::ranges::all_of(fds, [](const pollfd& one) { return one.fd < 0; })) {
        throw std::runtime_error("a job died; --jobs 1 shows how");
      }
      poll(fds.data(), fds.size(), -1);
      for (std::size_t k = 0; k < fds.size(); ++k) {
        if (fds[k].revents == 0) continue;
        if (const auto message = running[k].receive()) arrived[message->at("item")] = *message;
      }
    }
    const Json message = arrived.extract(item).mapped();
    if (message.contains("error")) throw std::runtime_error(message["error"].get<std::string>());
    if (!use(item, message["result"])) return;
  }
}

}  // namespace tensorlaws::detail
