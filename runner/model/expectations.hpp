#pragma once

#include <tensorlaws/core/profile.hpp>
#include <tensorlaws/core/program.hpp>

namespace tensorlaws::detail {

/// How much a filled-in expectation says.
enum class Detail {
  /// The cells of every tensor, as soon as it is made.
  everything,
  /// Cells only where the program already reads them, so that a lazy library stays lazy.
  what_is_read,
  /// As `what_is_read`, but no long lists: a replay asks the reference anyway.
  brief,
};

/// `program` with each expectation that `profile` determines, in place of those it had.
Program with_expectations(Program program, const Profile& profile, Detail detail);

}  // namespace tensorlaws::detail
