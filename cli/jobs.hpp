#pragma once

#include <cstddef>
#include <functional>

#include "runner/json.hpp"

namespace tensorlaws::detail {

/// The number of processors that this process may use.
std::size_t available_cores();

/// Computes `work(0)` to `work(count - 1)` in up to `jobs` forked processes, and hands the results
/// to `use` in that order, until it returns false. An exception in `work` is thrown again here.
void run_in_jobs(std::size_t count, std::size_t jobs, const std::function<Json(std::size_t)>& work,
                 const std::function<bool(std::size_t, const Json&)>& use);

}  // namespace tensorlaws::detail
