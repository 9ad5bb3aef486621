#pragma once

#include <string>
#include <string_view>

// A library's own words, cut to fit a report without losing the cause. Short text stays as it is.
namespace tensorlaws::detail {

/// Both ends of an exception's message: the cause comes first in some libraries, and last in
/// others.
std::string abridged_message(std::string_view message);

/// The lines that name an error, those after the first of them, and the last few.
std::string abridged_output(std::string_view output);

}  // namespace tensorlaws::detail
