#include "runner/run/counts.hpp"

#include <fmt/format.h>

#include "runner/support/text.hpp"

namespace tensorlaws::detail {

std::string counts_of(const LawResult& result) {
  std::string text = fmt::format("{} run", result.run());
  const auto add = [&](Int count, std::string_view what) {
    if (count > 0) text += fmt::format(", {} {}", count, what);
  };
  add(result.failed, "failed");
  add(result.known_cases(), "known");
  add(result.skipped_cases(), "skipped");
  return text;
}

std::string share_of(const LawResult& result, std::string_view name) {
  const auto entry = result.coverage.find(name);
  if (entry == result.coverage.end()) return "-";
  const double percent =
      100.0 * static_cast<double>(entry->second) / static_cast<double>(result.run());
  return fmt::format("{:.{}f}%", percent, percent < 1 ? 1 : 0);
}

std::string refusal_shares(const LawResult& result) {
  constexpr std::string_view prefix = "refused ";
  std::map<int, std::string> shares;
  for (const auto& [name, count] : result.coverage) {
    if (name.starts_with(prefix))
      shares[std::stoi(name.substr(prefix.size()))] = share_of(result, name);
  }
  std::string text;
  for (const auto& [code, share] : shares)
    text += fmt::format("{}{}:{}", text.empty() ? "" : " ", code, share);
  return text;
}

std::string skips_and_known(const LawResult& result) {
  std::string text;
  for (const auto& [reason, count] : result.skipped) {
    text += fmt::format("skipped {:>6}  {}\n", count, printable(reason));
  }
  for (const auto& [title, count] : result.known) {
    text += fmt::format("known   {:>6}  {}\n", count, printable(title));
  }
  return text;
}

}  // namespace tensorlaws::detail
