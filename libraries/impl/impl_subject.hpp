#pragma once

#include <memory>

#include <tensorlaws/core/subject.hpp>

namespace tensorlaws::detail {

/// Our implementation's dense tensors, under the profile `spec`. Given a profile that demands
/// sharing, it answers with views.
std::shared_ptr<Subject> impl_subject();

/// Its views, under the profile `views`. Where a profile forbids sharing, it copies.
std::shared_ptr<Subject> impl_views_subject();

}  // namespace tensorlaws::detail
