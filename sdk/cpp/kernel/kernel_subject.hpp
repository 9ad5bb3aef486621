#pragma once

#include <memory>

#include <tensorlaws/adapter/kernel.hpp>
#include <tensorlaws/core/subject.hpp>

namespace tensorlaws::detail {

/// A strided library in which `kernel` does the work of `permute`, or of `assign`. So a kernel's
/// cases are ordinary programs, which shrink, save and replay as any other does.
std::shared_ptr<Subject> kernel_subject(Kernel kernel);

}  // namespace tensorlaws::detail
