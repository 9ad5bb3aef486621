#include "runner/run/summary.hpp"

#include <algorithm>
#include <array>
#include <iomanip>
#include <map>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runner/model/huge.hpp"
#include "runner/run/counts.hpp"
#include "runner/search/enough_checked.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t columns = 100;

constexpr std::array<std::pair<std::string_view, std::string_view>, 6> class_columns{
    {{"empty", "empty"},
     {"rank 0", "rank0"},
     {"strided", "strided"},
     {"past a tile", "tiled"},
     {"past 2^16", ">2^16"},
     {"special values", "special"}}};

std::string heading() {
  std::string text = fmt::format("{:<40}{:>6}{:>6}{:>6}", "", "run", "skip", "known");
  for (const auto& [name, title] : class_columns)
    text += fmt::format(" {:>{}}", title, std::max<std::size_t>(title.size(), 5));
  return text + "  refused, by code\n";
}

std::string row(const Law& law, const LawResult& result) {
  std::string text =
      fmt::format("{:<8}{:<32}", result.failed > 0 ? "FAILED" : result.status(), law.name);
  if (const auto reason = result.shortfall()) return text + printable(*reason) + '\n';
  text +=
      fmt::format("{:>6} {:>5} {:>5}", result.run(), result.skipped_cases(), result.known_cases());
  for (const auto& [name, title] : class_columns) {
    text += fmt::format(" {:>{}}", share_of(result, name), std::max<std::size_t>(title.size(), 5));
  }
  const std::string codes = refusal_shares(result);
  return text + (codes.empty() ? "" : "  ") + codes + '\n';
}

/// `words` after `lead`, in as many lines as they need.
std::string wrapped(std::string lead, const std::string& words) {
  const std::size_t margin = std::min<std::size_t>(lead.size(), 16);
  std::size_t line_start = 0;
  std::istringstream in(words);
  for (std::string word, gap; in >> std::setw(static_cast<int>(columns - margin)) >> word;
       gap = " ") {
    if (lead.size() - line_start + gap.size() + word.size() > columns) {
      line_start = lead.size() + 1;
      gap = '\n' + std::string(margin, ' ');
    }
    lead += gap + word;
  }
  return lead + '\n';
}

auto with_status(std::span<const LawResult> results, std::string_view status) {
  return std::ranges::count(results, status, &LawResult::status);
}

}  // namespace

std::string table_by_law(const Laws& laws, std::span<const LawResult> results) {
  std::string text = heading();
  for (std::size_t law = 0; law < laws.size(); ++law) text += row(laws[law], results[law]);
  return text;
}

std::string table_by_family(const Laws& laws, std::span<const LawResult> results) {
  constexpr std::string_view format = "{:<18}{:>12}{:>8}{:>9}{:>15}{:>9}{:>8}\n";
  std::string text =
      fmt::format(format, "", "laws passed", "failed", "skipped", "cases run", "skipped", "known");
  for (std::size_t first = 0, end = 0; first < laws.size(); first = end) {
    while (end < laws.size() && laws[end].family() == laws[first].family()) ++end;
    const auto family = results.subspan(first, end - first);
    if (std::ranges::all_of(family,
                            [](const LawResult& one) { return one.obstacle.has_value(); })) {
      text += wrapped(fmt::format("{:<18}", laws[first].family()),
                      "skipped: " + family.front().obstacle.value());
      continue;
    }
    const LawResult total = total_of(family);
    text += fmt::format(format, laws[first].family(), with_status(family, "passed"),
                        with_status(family, "failed"), with_status(family, "skipped"), total.run(),
                        total.skipped_cases(), total.known_cases());
  }
  return text;
}

std::string what_was_left_out(const Laws& laws, std::span<const LawResult> results,
                              const Scope& scope) {
  std::map<std::string, std::vector<std::string_view>> laws_by_reason;
  for (std::size_t law = 0; law < laws.size(); ++law) {
    const auto reason = results[law].shortfall();
    if (reason && results[law].sent() > 0) laws_by_reason[*reason].push_back(laws[law].name);
  }
  std::string text;
  for (const auto& [reason, names] : laws_by_reason)
    text +=
        wrapped("Not passed: ", fmt::format("{}; {}", fmt::join(names, ", "), printable(reason)));
  const LawResult total = total_of(results);
  for (const auto& [reason, count] : total.skipped)
    text += wrapped(fmt::format("skipped {:>6}  ", count), printable(reason));
  for (const auto& [title, count] : total.known)
    text += wrapped(fmt::format("known   {:>6}  ", count), printable(title));
  return text + never_checked_lines(total, scope);
}

std::string never_checked_lines(const LawResult& total, const Scope& scope) {
  const auto names = never_checked(total, scope);
  return never_crossed_lines(total, scope) +
         (names.empty()
              ? ""
              : wrapped("Never checked: ", printable(fmt::format("{}", fmt::join(names, ", ")))));
}

std::string never_crossed_lines(const LawResult& total, const Scope& scope) {
  const auto names = never_crossed(total);
  if (names.empty()) return {};
  const bool could_ask = scope.max_huge_cells == default_huge_cells;
  return wrapped("Never crossed: ",
                 fmt::format("{}{}", fmt::join(names, ", "),
                             could_ask ? " (see --huge, or TENSORLAWS_HUGE)" : ""));
}

std::string rare_pair_lines(const LawResult& total, const Scope& scope) {
  constexpr std::size_t most_named = 24;
  const std::vector<RarePair> pairs = rare_pairs(total, scope);
  std::vector<std::string> words;
  for (const auto& [operation, type, judged] :
       std::span(pairs).first(std::min(pairs.size(), most_named)))
    words.push_back(fmt::format("{} in {} ({})", operation, type, judged));
  if (pairs.size() > most_named)
    words.push_back(fmt::format("and {} more", pairs.size() - most_named));
  return pairs.empty() ? "" : wrapped("Rare pairs: ", fmt::format("{}", fmt::join(words, ", ")));
}

std::string closing_lines(std::span<const LawResult> results) {
  const LawResult total = total_of(results);
  return fmt::format(
      "Cases: {} passed, {} failed, {} skipped, {} known\nLaws: {} passed, {} failed, {} skipped\n",
      total.passed, total.failed, total.skipped_cases(), total.known_cases(),
      with_status(results, "passed"), with_status(results, "failed"),
      with_status(results, "skipped"));
}

}  // namespace tensorlaws::detail
