#include <tensorlaws/adapter/subject.hpp>

#include <algorithm>
#include <exception>
#include <new>

#include <sys/resource.h>
#include <unistd.h>
#include <array>
#include <fstream>

#include <tensorlaws/reference/steps.hpp>

namespace tensorlaws::detail {

Misbehaved wrong_piece_count(std::size_t pieces, std::size_t sizes) {
  return {"it gave " + std::to_string(pieces) + " pieces for " + std::to_string(sizes) + " sizes"};
}

Observation observation_of_exception() {
  try {
    throw;
  } catch (const Refused& refused) {
    return {Outcome::refused, refused.code};
  } catch (const Unsupported& unsupported) {
    return {.outcome = Outcome::unsupported, .message = unsupported.reason};
  } catch (const Misbehaved& misbehaved) {
    return {.outcome = Outcome::misbehaved, .message = misbehaved.what};
  } catch (const std::bad_alloc&) {
    return {Outcome::out_of_memory};
  } catch (const std::exception& error) {
    return {.outcome = Outcome::refused, .message = error.what()};
  } catch (...) {
    return {Outcome::refused};
  }
}

std::vector<std::string> notes_on(const OpSet& hidden, const OpSet& unseen) {
  std::vector<std::string> notes;
  std::string unseen_names;
  for (const Op& op : blank_ops()) {
    const std::string name(name_of(op));
    if (unseen[op.index()]) unseen_names += (unseen_names.empty() ? "" : ", ") + name;
    if (hidden[op.index()])
      notes.push_back("The adapter's " + name + " is no public function, so it is not checked.");
  }
  if (unseen.none()) return notes;
  notes.push_back(
      "The adapter is final, so a function with a wrong signature looks absent. "
      "Remove `final` to have the compiler name it. These were not found: " +
      unseen_names + '.');
  return notes;
}

AllocationCap::AllocationCap(Int bytes) {
  if (bytes == 0) return;
  // On top of what is mapped already, which under a sanitizer is terabytes.
  std::array<rlim_t, 6> pages{};
  std::ifstream statm("/proc/self/statm");
  for (rlim_t& field : pages) statm >> field;
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit_before_ = limit.rlim_cur;
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, pages.back() * getpagesize() + bytes);
  setrlimit(RLIMIT_DATA, &limit);
}

AllocationCap::~AllocationCap() {
  if (!limit_before_) return;
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = *limit_before_;
  setrlimit(RLIMIT_DATA, &limit);
}

void for_each_read(const Ints& dims, const std::function<void(const op::Read&)>& use) {
  if (std::ranges::count(dims, 0) > 0) return;
  op::Read request{Ints(dims.size(), 0)};
  while (true) {
    use(request);
    std::size_t k = dims.size();
    for (; k > 0 && ++request.at[k - 1] == dims[k - 1]; --k) request.at[k - 1] = 0;
    if (k == 0) return;
  }
}

void for_each_read(const Ints& dims, const Ints& indices,
                   const std::function<void(const op::Read&)>& use) {
  for (const Int index : indices) use({coordinate_of(dims, index)});
}

}  // namespace tensorlaws::detail
