#include "runner/search/law_result.hpp"

#include <algorithm>
#include <utility>

#include <tensorlaws/reference/steps.hpp>

#include "runner/model/cause.hpp"

namespace tensorlaws::detail {
namespace {

Int total(const std::map<std::string, Int>& counts) {
  Int sum = 0;
  for (const auto& [name, count] : counts) sum += count;
  return sum;
}

bool is_fair(const Share& share) { return 4 * share.run >= share.sent; }

auto alike_in(auto& plainest, const Diagnosis& diagnosis) {
  return std::ranges::find_if(
      plainest, [&](const FailedCase& one) { return is_same_symptom(one.diagnosis, diagnosis); });
}

}  // namespace

bool PlainestFailures::is_news(const Diagnosis& diagnosis) const {
  const auto same = alike_in(all_, diagnosis);
  const auto oddity = [](const Diagnosis& one) {
    return std::pair(one.request_kind, one.traits.size());
  };
  return same == all_.end() || oddity(diagnosis) < oddity(same->diagnosis);
}

void PlainestFailures::add(const FailedCase& failed) {
  if (!is_news(failed.diagnosis)) return;
  const auto same = alike_in(all_, failed.diagnosis);
  (same == all_.end() ? all_.emplace_back() : *same) = failed;
}

void LawResult::count_skip(const std::string& reason) {
  // An adapter may put the request itself in its reason, and memory must not grow with the cases.
  constexpr std::size_t most_reasons = 50;
  ++skipped[skipped.size() < most_reasons || skipped.contains(reason) ? reason : "other reasons"];
}

void LawResult::count_avoided(const Trial& trial, const std::string& title) {
  ++known[title];
  OpSet held;
  for (const Step& step : trial.program.steps) held.set(step.op.index());
  for (std::size_t op = 0; op < op_count; ++op) operations[op].skipped += held[op] ? 1 : 0;
}

void LawResult::count_case(const Trial& trial, const Scope& scope, const Verdict& verdict) {
  const bool has_passed = !verdict.skipped && !verdict.failure;
  passed += has_passed ? 1 : 0;
  const auto is_substantial = [](const Forecast& one) {
    return cell_count(one.dims) > trivial_cells;
  };
  if (std::ranges::any_of(trial.forecasts, is_substantial)) {
    ++substantial.sent;
    substantial.run += verdict.skipped ? 0 : 1;
    substantial.passed += has_passed ? 1 : 0;
  }
  OpSet valid;
  OpSet invalid;
  const std::size_t steps = verdict.failure ? verdict.failure->step + 1 : trial.forecasts.size();
  for (std::size_t k = 0; k < steps; ++k)
    (trial.forecasts[k].refusal ? invalid : valid).set(trial.program.steps[k].op.index());
  for (std::size_t op = 0; op < op_count; ++op) {
    OperationTally& tally = operations[op];
    tally.skipped += verdict.skipped && (valid[op] || invalid[op]) ? 1 : 0;
    tally.judged += !verdict.skipped && valid[op] ? 1 : 0;
    tally.by_type.at(static_cast<std::size_t>(trial.program.setup.dtype())) +=
        !verdict.skipped && valid[op] ? 1 : 0;
    tally.refusals += !verdict.skipped && invalid[op] ? 1 : 0;
  }
  if (!verdict.skipped) return count_classes(trial, scope, coverage);
  count_skip(*verdict.skipped);
  if (verdict.is_unchecked) {
    if (!std::exchange(has_run_short, true)) unchecked = verdict.skipped;
    return;
  }
  declined.merge(setup_classes(trial.program.setup, scope));
}

Int LawResult::skipped_cases() const { return total(skipped); }
Int LawResult::known_cases() const { return total(known); }

std::optional<std::string> LawResult::shortfall() const {
  if (obstacle || failed > 0) return obstacle;
  if (unchecked) return "some cases went unchecked: " + *unchecked;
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

LawResult total_of(std::span<const LawResult> results) {
  LawResult total;
  for (const LawResult& result : results) {
    total.passed += result.passed;
    total.failed += result.failed;
    for (const auto& [reason, count] : result.skipped) total.skipped[reason] += count;
    for (const auto& [title, count] : result.known) total.known[title] += count;
    for (const auto& [name, count] : result.coverage) total.coverage[name] += count;
    total.declined.insert(result.declined.begin(), result.declined.end());
    for (std::size_t op = 0; op < op_count; ++op) {
      total.operations[op].judged += result.operations[op].judged;
      total.operations[op].refusals += result.operations[op].refusals;
      total.operations[op].skipped += result.operations[op].skipped;
      for (std::size_t type = 0; type < dtype_facts.size(); ++type)
        total.operations[op].by_type.at(type) += result.operations[op].by_type.at(type);
      total.operations[op].time += result.operations[op].time;
    }
  }
  return total;
}

}  // namespace tensorlaws::detail
