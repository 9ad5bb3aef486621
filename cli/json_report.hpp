#pragma once

#include <filesystem>

#include "cli/run_record.hpp"

namespace tensorlaws::detail {

/// Throws a `UsageError` if it cannot.
void write_json_report(const std::filesystem::path& path, const RunRecord& record, const Laws& laws,
                       const Harness& harness, const FindingFiles& findings);

/// A report that says only that a run has begun, so that no older one stands in for it.
void begin_json_report(const std::filesystem::path& path, const Settings& settings);

}  // namespace tensorlaws::detail
