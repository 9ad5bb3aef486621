#include "runner/support/text.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace tensorlaws::detail {
namespace {

bool is_plain(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '-' || c == '.';
}

}  // namespace

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 200;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::string printable(std::string_view text) {
  const std::string escaped = fmt::format("{:?}", text);
  std::string plain;
  for (std::size_t i = 1; i + 1 < escaped.size(); ++i) {
    if (escaped[i] == '\\' && (escaped[i + 1] == '"' || escaped[i + 1] == '\\')) ++i;
    plain += escaped[i];
  }
  return plain;
}

std::string shell_word(std::string_view text) {
  const auto is_bare = [](char c) { return is_plain(c) || c == '/' || c == ':'; };
  if (!text.empty() && std::ranges::all_of(text, is_bare)) return std::string(text);
  // Only $'...' can carry a control character without printing it.
  const bool escapes = printable(text) != text;
  std::string word = escapes ? "$'" : "'";
  for (const char c : text) {
    if (escapes && !is_bare(c)) {
      word += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    } else {
      word += c == '\'' ? std::string("'\\''") : std::string(1, c);
    }
  }
  return word + "'";
}

std::string file_name_part(std::string_view text) {
  std::string part(text.substr(0, 80));
  std::ranges::replace_if(part, [](char c) { return !is_plain(c); }, '_');
  if (part.starts_with('.') || part.starts_with('-')) part[0] = '_';
  return part;
}

std::string indented(std::string_view text, std::string_view margin) {
  std::string lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    lines += line.empty() ? "\n" : fmt::format("{}{}\n", margin, printable(line));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
  return lines;
}

}  // namespace tensorlaws::detail
