#include "runner/findings/symptom.hpp"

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

Symptom symptom_of(Harness& harness, std::span<const Case> cases, Terms terms) {
  Symptom symptom;
  for (const Case& one : cases) {
    auto [trial, profile, verdict] = replay(harness, one, terms);
    if (!trial.forecasts.empty()) symptom.trials.push_back(std::move(trial));
    symptom.verdict = std::move(verdict);
    if (&one != &cases.back() || !symptom.verdict.failure) continue;
    const Failure& failure = *symptom.verdict.failure;
    symptom.diagnosis = diagnose(harness, symptom.trials.back(), profile, failure);
    symptom.gave = statements_on(failure, one.program.setup.dtype());
  }
  return symptom;
}

SavedFailure agreed_by(std::span<const Symptom> symptoms) {
  const Symptom& first = symptoms.front();
  SavedFailure saved{.kinds = {},
                     .op = first.diagnosis.signature.op,
                     .says = words_of(first.diagnosis.message),
                     .gave = first.gave};
  for (const Symptom& symptom : symptoms) {
    const FailureKind kind = symptom.diagnosis.signature.kind;
    if (std::ranges::count(saved.kinds, kind) == 0) saved.kinds.push_back(kind);
    if (saved.says != words_of(symptom.diagnosis.message)) saved.says.clear();
    std::erase_if(saved.gave, [&](const std::string& one) { return !symptom.gave.contains(one); });
  }
  return saved;
}

bool is_as_recorded(const Symptom& symptom, const SavedFailure& saved) {
  const Diagnosis& now = symptom.diagnosis;
  // What corrupts memory, or comes by chance, may show at any step.
  const bool may_wander = now.is_fatal || saved.repeats > 1 || saved.kinds.size() > 1;
  return symptom.verdict.failure && std::ranges::count(saved.kinds, now.signature.kind) > 0 &&
         (may_wander || saved.op == now.signature.op) &&
         (saved.says.empty() || are_as_recorded(words_of(now.message), saved.says)) &&
         std::ranges::includes(symptom.gave, saved.gave);
}

}  // namespace tensorlaws::detail
