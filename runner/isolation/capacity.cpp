#include "runner/isolation/capacity.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>
#include <vector>

namespace tensorlaws::detail {
namespace {

/// The numbers that `file` starts with. A limit of "max" is none.
Ints numbers_in(const std::filesystem::path& file) {
  Ints numbers;
  std::ifstream in(file);
  for (Int number = 0; in >> number;) numbers.push_back(number);
  return numbers;
}

/// The folders of our control groups, of either version, and of all above them.
std::vector<std::filesystem::path> control_groups(const std::filesystem::path& root) {
  std::vector<std::filesystem::path> folders;
  std::ifstream list(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(list, number, ':') &&
                                              std::getline(list, controllers, ':') &&
                                              std::getline(list, path);) {
    folders.push_back(root / "sys/fs/cgroup" / controllers);
    for (const auto& part : std::filesystem::path(path).relative_path())
      folders.push_back(folders.back() / part);
  }
  return folders;
}

}  // namespace

Int available_memory(const std::filesystem::path& root) {
  Int least = std::numeric_limits<Int>::max();
  const auto fit_in = [&](Int bytes) { least = std::min(least, bytes); };
  for (const std::filesystem::path& group : control_groups(root)) {
    for (const char* limit : {"memory.max", "memory.limit_in_bytes"})
      std::ranges::for_each(numbers_in(group / limit), fit_in);
  }
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      fit_in(static_cast<Int>(limit.rlim_cur));
  }
  std::ifstream memory(root / "proc/meminfo");
  for (std::string word; memory >> word;) {
    if (Int kib = 0; word == "MemAvailable:" && memory >> kib) fit_in(kib << 10);
  }
  return least;
}

std::size_t subjects_that_fit(std::size_t cores, Int memory_mib,
                              const std::filesystem::path& root) {
  Int most = std::min(static_cast<Int>(cores), available_memory(root) / (memory_mib << 20));
  const auto share = [&](Int quota, Int period) {
    if (quota > 0 && period > 0) most = std::min(most, (quota + period - 1) / period);
  };
  for (const std::filesystem::path& group : control_groups(root)) {
    if (const Ints both = numbers_in(group / "cpu.max"); both.size() == 2) share(both[0], both[1]);
    for (const Int quota : numbers_in(group / "cpu.cfs_quota_us")) {
      for (const Int period : numbers_in(group / "cpu.cfs_period_us")) share(quota, period);
    }
  }
  return static_cast<std::size_t>(std::max<Int>(most, 1));
}

std::size_t available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace tensorlaws::detail
