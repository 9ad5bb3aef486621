#pragma once

#include <tensorlaws/gtest/kernel_case.hpp>

#include "runner/kernel/body_server.hpp"

namespace tensorlaws::detail {

/// A C++ body for the engine. Its models are tensors of the reference, whose cells are numbers:
/// each stands for an element of a drawn tensor, or for a constant.
Body modelled(KernelBody body);

}  // namespace tensorlaws::detail
