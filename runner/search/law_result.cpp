#include "runner/search/law_result.hpp"

#include <algorithm>

namespace tensorlaws::detail {
namespace {

Int total(const std::map<std::string, Int>& counts) {
  Int sum = 0;
  for (const auto& [name, count] : counts) sum += count;
  return sum;
}

bool is_fair(const Share& share) { return 4 * share.run >= share.sent; }

const Signature& signature_of(const Sighting& sighting) { return sighting.diagnosis.signature; }

}  // namespace

bool Sightings::is_news(const Diagnosis& diagnosis) const {
  const auto same = std::ranges::find(all_, diagnosis.signature, signature_of);
  const auto oddity = [](const Diagnosis& one) { return std::pair(one.demand, one.traits.size()); };
  return same == all_.end() || oddity(diagnosis) < oddity(same->diagnosis);
}

void Sightings::add(const Sighting& sighting) {
  if (!is_news(sighting.diagnosis)) return;
  const auto same = std::ranges::find(all_, signature_of(sighting), signature_of);
  (same == all_.end() ? all_.emplace_back() : *same) = sighting;
}

void LawResult::count_skip(const std::string& reason) {
  // An adapter may put the request itself in its reason, and memory must not grow with the cases.
  constexpr std::size_t most_reasons = 50;
  ++skipped[skipped.size() < most_reasons || skipped.contains(reason) ? reason : "other reasons"];
}

Int LawResult::skipped_cases() const { return total(skipped); }
Int LawResult::known_cases() const { return total(known); }

std::optional<std::string> LawResult::shortfall() const {
  if (obstacle || failed > 0) return obstacle;
  const auto commonest =
      std::ranges::max_element(skipped, {}, [](const auto& entry) { return entry.second; });
  const std::string why = commonest == skipped.end() ? "" : commonest->first;
  if (sent() == 0)
    return why.empty() ? "the run ended before it was reached" : "no case was drawn: " + why;
  if (run() == 0) return "every case was skipped: " + why;
  if (!is_fair({sent(), run()})) return "under a quarter of the cases ran: " + why;
  if (!is_fair(substantial)) return "under a quarter of the cases past 4 cells ran: " + why;
  if (passed == 0) return "every case that ran met a known finding";
  if (substantial.sent > 0 && substantial.passed == 0)
    return "every case past 4 cells that ran met a known finding";
  return std::nullopt;
}

std::string_view LawResult::status() const {
  return failed > 0 ? "failed" : has_passed() ? "passed" : "skipped";
}

}  // namespace tensorlaws::detail
