#pragma once

#include <cstddef>
#include <filesystem>

#include <tensorlaws/core/limits.hpp>

namespace tensorlaws::detail {

/// The bytes that a new subject could use.
Int available_memory(const std::filesystem::path& root = "/");

/// How many subjects fit at once, and at least 1. Each needs one of `cores`, a core's worth of any
/// quota, and `memory_mib`. The machine's /proc and /sys are below `root`.
std::size_t subjects_that_fit(std::size_t cores, Int memory_mib,
                              const std::filesystem::path& root = "/");

/// The number of processors that this process may run on.
std::size_t available_cores();

}  // namespace tensorlaws::detail
