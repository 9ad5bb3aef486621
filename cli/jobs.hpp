#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

namespace tensorlaws::detail {

/// Computes `work(item, job)` for each item below `count`, on up to `jobs` threads that are
/// numbered from 0. Hands the results to `use` in order, on this thread, until it returns false. An
/// exception in `work` is thrown again here.
template <class Work, class Use>
void run_in_jobs(std::size_t count, std::size_t jobs, const Work& work, const Use& use) {
  if (std::min(jobs, count) <= 1) {
    for (std::size_t item = 0; item < count && use(item, work(item, 0));) ++item;
    return;
  }
  std::vector<std::promise<decltype(work(0, 0))>> results(count);
  std::atomic<std::size_t> next = 0;
  const auto take_items = [&](const std::stop_token& stop, std::size_t job) {
    for (std::size_t item = next++; item < count && !stop.stop_requested(); item = next++) {
      try {
        results[item].set_value(work(item, job));
      } catch (...) {
        results[item].set_exception(std::current_exception());
      }
    }
  };
  std::vector<std::jthread> threads;
  while (threads.size() < std::min(jobs, count)) threads.emplace_back(take_items, threads.size());
  for (std::size_t item = 0; item < count && use(item, results[item].get_future().get());) ++item;
}

}  // namespace tensorlaws::detail
