#pragma once

#include <string>

#include <tensorlaws/core/subject.hpp>

// The line of JSON with which a child says what it can do.
namespace tensorlaws::detail {

std::string handshake_of(const Declaration& declaration);

/// Throws a `UsageError` if the child reports an error, or what it declares makes no sense.
Declaration read_handshake(const std::string& line);

/// The operations as a Python child needs them, in the wire's order: each name, role and
/// number of arguments.
std::string operation_table();

}  // namespace tensorlaws::detail
