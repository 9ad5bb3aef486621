#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runner/search/shrink.hpp"

namespace tensorlaws::detail {

struct Report {
  std::string text;
  /// None if it could not be saved. The text then says why, and holds the case itself.
  std::optional<std::filesystem::path> file;
};

/// Saves `found` as a case file, and explains it.
Report save_and_report(const Counterexample& found, const Law& law, const Harness& harness);

}  // namespace tensorlaws::detail
