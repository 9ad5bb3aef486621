#include "runner/isolation/huge_memory.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <thread>

#include <fmt/format.h>

#include "runner/isolation/capacity.hpp"
#include "runner/model/huge.hpp"

namespace tensorlaws::detail {
namespace {

/// With the tool and the subject at rest, that is about 1 GB.
constexpr Int default_mib = 850;
/// The subject is stopped while there is still room to stop it.
constexpr Int spare_bytes = Int{512} << 20;

std::mutex& one_at_a_time() {
  static std::mutex mutex;
  return mutex;
}

std::string in_gib(Int bytes) {
  return fmt::format("{:.1f} GiB", static_cast<double>(bytes) / 0x1p30);
}

MemoryNeed need_of(const Harness& harness, const Trial& trial) {
  const std::string& device = harness.target().device;
  return memory_for(trial, harness.declaration(), !device.empty() && !device.starts_with("cpu"));
}

}  // namespace

HugeTurn::HugeTurn(const Harness& harness, bool whole_machine) : in_this_process_(one_at_a_time()) {
  if (!whole_machine) return;
  // Every user can open it, and a lock on it leaves nothing behind.
  on_this_machine_ = Descriptor(open("/proc/meminfo", O_RDONLY | O_CLOEXEC));
  // To sleep first lets in a run that has been waiting.
  do {
    if (harness.stop() != Stop::no) throw Stopped();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  } while (flock(on_this_machine_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK);
}

Int memory_allowed(const Harness& harness, const Trial& trial) {
  const Int free = std::max<Int>(available_memory() - spare_bytes, 0);
  if (harness.settings().lifts_huge_limits() || is_past_the_default(trial)) return free;
  return std::min(free, std::min(default_mib, harness.settings().memory_mib) << 20);
}

std::string memory_in_words(const Harness& harness, const Trial& trial) {
  const MemoryNeed need = need_of(harness, trial);
  return in_gib(need.host) + " of memory" +
         (need.device > 0 ? ", and " + in_gib(need.device) + " on the device" : "");
}

std::optional<std::string> lack_of_memory(const Harness& harness, const Trial& trial) {
  const MemoryNeed need = need_of(harness, trial);
  if (const auto free = harness.declaration().device_memory; free && need.device > *free)
    return fmt::format("it needs {} on the device, which has {}", in_gib(need.device),
                       in_gib(*free));
  if (const Int allowed = memory_allowed(harness, trial); need.host > allowed)
    return fmt::format("it needs {} of memory, and may have {}", in_gib(need.host),
                       in_gib(allowed));
  return std::nullopt;
}

}  // namespace tensorlaws::detail
