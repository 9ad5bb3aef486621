#pragma once

#include <filesystem>
#include <ostream>
#include <span>

#include "runner/isolation/harness.hpp"
#include "runner/search/law.hpp"

namespace tensorlaws::detail {

/// Shrinks the failure in each file and records it afresh, in place. A file that does not fail is
/// left as it is. Gives false if one was left for any other reason.
bool shrink_files(Harness& harness, const Laws& every_law,
                  std::span<const std::filesystem::path> paths, std::ostream& out);

}  // namespace tensorlaws::detail
