#pragma once

#include <string>
#include <string_view>

// Other people's text stays text wherever we write it.
namespace tensorlaws::detail {

/// For a terminal: in double quotes, with control characters and invalid UTF-8 escaped.
std::string in_quotes(std::string_view text);

/// As `in_quotes`, without the quotes, and with quotes and backslashes left as they are.
std::string printable(std::string_view text);

/// One word of a shell command.
std::string shell_word(std::string_view text);

/// Part of a file name: short, and of letters, digits, '_', '-' and inner dots.
std::string file_name_part(std::string_view text);

/// Each line of `text`, made printable, behind `margin`.
std::string indented(std::string_view text, std::string_view margin);

}  // namespace tensorlaws::detail
