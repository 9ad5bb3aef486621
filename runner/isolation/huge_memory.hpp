#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "runner/isolation/harness.hpp"
#include "runner/support/descriptor.hpp"

// The memory for huge trials.
namespace tensorlaws::detail {

/// While it lives, no other huge trial runs in this process. If it is for the `whole_machine`, no
/// other such turn does either, as under `ctest -j`. Throws `Stopped` if the wait is cut short.
class HugeTurn {
 public:
  HugeTurn(const Harness& harness, bool whole_machine);

 private:
  std::unique_lock<std::mutex> in_this_process_;
  Descriptor on_this_machine_;
};

/// The bytes that the subject may use for `trial` now.
Int memory_allowed(const Harness& harness, const Trial& trial);

/// What `trial` needs, such as "12.6 GiB of memory".
std::string memory_in_words(const Harness& harness, const Trial& trial);

/// What it needs and what there is, if that is too little.
std::optional<std::string> lack_of_memory(const Harness& harness, const Trial& trial);

}  // namespace tensorlaws::detail
