#include "runner/explain/abridge.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include <fmt/format.h>

namespace tensorlaws::detail {
namespace {

constexpr std::size_t message_end = 400;
constexpr std::size_t most_lines_whole = 24;
constexpr std::size_t lines_at_each_end = 8;
constexpr std::size_t most_causes = 8;

bool names_a_cause(std::string_view line) {
  std::string lower(line);
  for (char& letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  const auto has = [&](const char* word) { return lower.find(word) != lower.npos; };
  return has("assert") || has("error") || has("fatal") || has("failed") || has("panic") ||
         has("what()");
}

}  // namespace

std::string abridged_message(std::string_view message) {
  if (message.size() <= 2 * message_end) return std::string(message);
  return fmt::format("{} ... {}", message.substr(0, message_end),
                     message.substr(message.size() - message_end));
}

std::string abridged_output(std::string_view output) {
  std::vector<std::string_view> lines;
  for (std::string_view rest = output; !rest.empty();) {
    lines.push_back(rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1));
    rest.remove_prefix(lines.back().size());
  }
  const std::size_t first_cause = std::ranges::find_if(lines, names_a_cause) - lines.begin();
  const std::size_t lead = first_cause < lines.size() ? first_cause : 0;

  std::string text;
  std::size_t causes = 0;
  std::size_t left_out = 0;
  for (std::size_t k = 0; k < lines.size(); ++k) {
    const bool shown = lines.size() <= most_lines_whole ||
                       (k >= lead && k < lead + lines_at_each_end) ||
                       k + lines_at_each_end >= lines.size() ||
                       (names_a_cause(lines[k]) && ++causes <= most_causes);
    if (!shown) {
      ++left_out;
      continue;
    }
    if (left_out > 0) text += fmt::format("... {} more lines\n", left_out);
    left_out = 0;
    text += abridged_message(lines[k]);
  }
  return text;
}

}  // namespace tensorlaws::detail
