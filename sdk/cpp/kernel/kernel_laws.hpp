#pragma once

#include <optional>
#include <string>

#include <tensorlaws/adapter/kernel.hpp>

#include "generators/draw/draw.hpp"
#include "runner/search/law.hpp"

namespace tensorlaws::detail {

/// What is wrong with a kernel's axes or options, if anything.
std::optional<std::string> mistake_in(const Kernel& kernel);

/// Extents at tile edges, none of them 0, within the cell budget.
Ints kernel_shape(Draw& outer, Int rank, const KernelOptions& options);

/// The law for a permute or a strided copy, within the kernel's preconditions.
Law law_for(const Kernel& kernel);

}  // namespace tensorlaws::detail
