#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runner/shrink.hpp"

// What a person reads. All of it is safe to print.
namespace tensorlaws::detail {

/// "permute: wrong cells", and for an invalid request the code that it should get.
std::string to_string(const Signature& signature);

/// One sentence on what went wrong.
std::string summary_of(const Program& program, const Failure& failure);

/// The program as calls, what went wrong, and what the subject printed.
std::string explanation(const Trial& trial, const Failure& failure, const Target& target,
                        const std::string& last_words);

struct Report {
  std::string text;
  /// None if it could not be saved. The text then says why, and holds the case itself.
  std::optional<std::filesystem::path> file;
};

/// Saves `found` as a case file, and explains it.
Report save_and_report(const Counterexample& found, const Law& law, const Harness& harness);

}  // namespace tensorlaws::detail
