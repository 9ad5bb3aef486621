#pragma once

#include "cli/commands.hpp"
#include "cli/run_record.hpp"

namespace tensorlaws::detail {

/// Prints what a `check` found, writes any JSON report, and gives the exit status. Throws a
/// `UsageError` if too little was checked.
int conclude(const Options& options, const RunRecord& record, const Laws& laws,
             const Harness& harness, const FindingFiles& findings);

}  // namespace tensorlaws::detail
