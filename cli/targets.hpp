#pragma once

#include <optional>
#include <string>

#include "runner/isolation/harness.hpp"

namespace tensorlaws::detail {

/// The flags that choose a subject.
struct SubjectChoice {
  std::string subject = "impl";
  std::optional<std::string> python = {};
  std::optional<std::string> interpreter = {};
  std::optional<std::string> device = {};
  std::optional<std::string> worker = {};
  std::optional<std::string> trace = {};
};

/// Throws a `UsageError` for a name that is not one of ours.
std::shared_ptr<Subject> builtin_subject(const std::string& name);

Target target_of(const SubjectChoice& choice);

}  // namespace tensorlaws::detail
