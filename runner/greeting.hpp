#pragma once

#include <string>

#include <tensorlaws/core/subject.hpp>

// The line of JSON with which a worker says what it can do.
namespace tensorlaws::detail {

std::string greeting_of(const Subject& subject);

/// Throws a `UsageError` if the worker reports an error, or its profile makes no sense.
Scope read_greeting(const std::string& line);

/// The operations as a Python worker needs them: each name and role, in the wire's order.
std::string operation_table();

}  // namespace tensorlaws::detail
