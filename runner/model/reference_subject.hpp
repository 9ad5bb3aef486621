#pragma once

#include <memory>

#include <tensorlaws/core/subject.hpp>

namespace tensorlaws::detail {

/// The reference as a subject, under whatever profile it is given.
std::shared_ptr<Subject> reference_subject();

}  // namespace tensorlaws::detail
