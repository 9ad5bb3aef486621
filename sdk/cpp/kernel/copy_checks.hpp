#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tensorlaws/core/program.hpp>
#include <tensorlaws/gtest/kernel_case.hpp>

#include "runner/cases/kernel_draw.hpp"

// `check_permute` and `check_strided_copy`, as bodies of a kernel check.
namespace tensorlaws::detail {

/// What is wrong with a kernel's axes or options, if anything.
std::optional<std::string> mistake_in(const Kernel& kernel);

KernelBody body_for(const Kernel& kernel);

/// A saved program as calls of the kernel: one for each `permute` by its axes, or each `assign`.
std::vector<KernelDraw> calls_in(const Kernel& kernel, const Program& program);

}  // namespace tensorlaws::detail
