#include "runner/search/showing.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runner/isolation/diagnosis.hpp"
#include "runner/model/cause.hpp"
#include "runner/support/save.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t most_cells_recorded = 4;

std::set<std::string> statements_on(const Failure& failure, Dtype dtype) {
  const Observation& seen = failure.seen;
  const auto& right = failure.expected.cells;
  std::set<std::string> gave;
  if (seen.dims) gave.insert(fmt::format("the shape [{}]", fmt::join(*seen.dims, ", ")));
  if (seen.value) gave.insert("the value " + hex_of(dtype, *seen.value));
  if (failure.signature.kind == FailureKind::type) gave.insert("the type " + seen.dtype);
  if (seen.code != Expect::any_code) gave.insert(fmt::format("the code {}", seen.code));
  if (failure.signature.kind != FailureKind::cells || !right || !seen.cells) return gave;
  std::string all;
  std::size_t wrong = 0;
  const std::size_t count = std::min(right->size(), seen.cells->size()) / width_of(dtype);
  for (std::size_t k = 0; k < count; ++k) {
    const Bits element = element_at(dtype, *seen.cells, k);
    if (element == element_at(dtype, *right, k)) continue;
    const std::string cell = fmt::format("{} in cell {}", hex_of(dtype, element), k);
    if (++wrong <= most_cells_recorded) gave.insert(cell);
    all += cell;
  }
  if (wrong > most_cells_recorded) gave.insert("wrong cells with the digest " + digest_of(all));
  gave.insert(fmt::format("{} wrong of {} cells", wrong, count));
  return gave;
}

}  // namespace

Showing showing_of(Harness& harness, std::span<const Case> cases, Terms terms) {
  Showing showing;
  for (const Case& one : cases) {
    auto [trial, profile, verdict] = replay(harness, one, terms);
    if (!trial.forecasts.empty()) showing.trials.push_back(std::move(trial));
    showing.verdict = std::move(verdict);
    if (&one != &cases.back() || !showing.verdict.failure) continue;
    const Failure& failure = *showing.verdict.failure;
    showing.diagnosis = diagnose(harness, showing.trials.back(), profile, failure);
    showing.gave = statements_on(failure, one.program.setup.dtype());
  }
  return showing;
}

Finding agreed_by(std::span<const Showing> showings) {
  const Showing& first = showings.front();
  Finding finding{.kinds = {},
                  .op = first.diagnosis.signature.op,
                  .says = words_of(first.diagnosis.message),
                  .gave = first.gave};
  for (const Showing& showing : showings) {
    const FailureKind kind = showing.diagnosis.signature.kind;
    if (std::ranges::count(finding.kinds, kind) == 0) finding.kinds.push_back(kind);
    if (finding.says != words_of(showing.diagnosis.message)) finding.says.clear();
    std::erase_if(finding.gave,
                  [&](const std::string& one) { return !showing.gave.contains(one); });
  }
  return finding;
}

bool is_as_recorded(const Showing& showing, const Finding& finding) {
  const Diagnosis& now = showing.diagnosis;
  // What corrupts memory, or comes by chance, may show at any step.
  const bool may_wander = now.is_fatal || finding.repeats > 1 || finding.kinds.size() > 1;
  return showing.verdict.failure && std::ranges::count(finding.kinds, now.signature.kind) > 0 &&
         (may_wander || finding.op == now.signature.op) &&
         (finding.says.empty() || finding.says == words_of(now.message)) &&
         std::ranges::includes(showing.gave, finding.gave);
}

}  // namespace tensorlaws::detail
