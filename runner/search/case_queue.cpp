#include "runner/search/case_queue.hpp"

#include "runner/search/script.hpp"

namespace tensorlaws::detail {

void CaseQueue::prepare() {
  constexpr std::size_t batch_cases = 100;
  constexpr Int batch_cells = 200'000;
  if (!ready_.empty()) return;
  ready_.reserve(batch_cases);
  for (Int cells = 0; next_ < last_ && cells < batch_cells && ready_.size() < batch_cases;
       ++next_) {
    try {
      cells +=
          cells_touched(*ready_.emplace_back(next_, case_of(law_, scope_, seed_, next_)).second);
    } catch (const OutsideScope& outside) {
      ready_.emplace_back(next_, tl::unexpected(outside.reason));
    }
  }
}

CaseQueue::Batch CaseQueue::take() {
  prepare();
  return std::exchange(ready_, {});
}

}  // namespace tensorlaws::detail
