#include "runner/search/enough_checked.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runner/model/huge.hpp"
#include "runner/search/script.hpp"

namespace tensorlaws::detail {
namespace {

/// Those of `wanted` that `law` sends. A profile or a setting may keep it from sending any.
OpSet drawn_by(const Harness& harness, const Law& law, const OpSet& wanted) {
  constexpr Int sample = 100;
  OpSet drawn;
  for (Int index = 0; index < sample && drawn != wanted; ++index) {
    try {
      const Trial trial = case_of(law, harness.scope(), harness.settings().seed, index);
      for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
        const std::size_t op = trial.program.steps[k].op.index();
        if (wanted[op] && trial.forecasts[k].refusal.has_value() == law.is_about_refusals)
          drawn.set(op);
      }
    } catch (const OutsideScope&) {
      continue;
    }
  }
  return drawn;
}

}  // namespace

OpSet short_operations(const Harness& harness, std::span<const Law> laws, const LawResult& total) {
  const Scope& scope = harness.scope();
  OpSet few_valid;
  OpSet few_at_all;
  for (std::size_t op = 0; op < op_count; ++op) {
    const OperationTally& tally = total.operations[op];
    const bool is_declined = tally.judged == 0 && tally.skipped >= enough_cases;
    if (!scope.operations[op] || scope.stand_ins[op] || is_declined || op == op_index<op::Inspect>)
      continue;
    few_valid[op] = tally.judged < enough_cases;
    few_at_all[op] = tally.judged + tally.refusals < enough_cases;
  }
  OpSet lacking;
  for (const Law& law : laws) {
    OpSet wanted = (law.is_about_refusals ? few_at_all : few_valid) & ~lacking;
    if (law.operations.any()) wanted &= law.operations;
    if (wanted.any() && !law.is_huge() && !law.obstacle(scope))
      lacking |= drawn_by(harness, law, wanted);
  }
  return lacking;
}

std::string account_of_shortage(const OpSet& lacking, const LawResult& total) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> counts;
  std::multimap<Seconds, std::string_view, std::greater<>> by_time;
  for (const Op& op : blank_ops()) {
    const OperationTally& tally = total.operations[op.index()];
    if (lacking[op.index()]) counts.push_back(fmt::format("{} ({})", name_of(op), tally.judged));
    if (tally.time > Seconds()) by_time.emplace(tally.time, name_of(op));
  }
  std::vector<std::string> times;
  for (const auto& [time, name] : by_time) {
    if (times.size() < most_named)
      times.push_back(fmt::format("{} ({:.2f} s)", name, time.count()));
  }
  return fmt::format("Judged fewer than {} times: {}.\nThe time went to: {}.", enough_cases,
                     fmt::join(counts, ", "),
                     times.empty() ? "starting" : fmt::format("{}", fmt::join(times, ", ")));
}

std::vector<std::string> never_checked(const LawResult& total, const Scope& scope) {
  std::vector<std::string> names;
  for (const Op& op : blank_ops()) {
    const bool is_checked = total.operations[op.index()].judged > 0 && !scope.stand_ins[op.index()];
    if (!is_checked && op.index() != op_index<op::Inspect>) names.emplace_back(name_of(op));
  }
  for (const std::string& name : setup_classes(scope)) {
    if (!total.coverage.contains(name)) names.push_back(name);
  }
  return names;
}

std::vector<std::string_view> never_crossed(const LawResult& total) {
  std::vector<std::string_view> names;
  for (const Threshold& threshold : thresholds) {
    if (!total.coverage.contains(threshold.name)) names.push_back(threshold.name);
  }
  return names;
}

bool has_crossed_2_31(const LawResult& total) {
  return total.coverage.contains(thresholds[2].name) || total.coverage.contains(thresholds[3].name);
}

std::optional<std::string> huge_shortage(const Harness& harness, std::span<const Law> laws,
                                         std::span<const LawResult> results) {
  bool has_an_excuse =
      harness.settings().has_max_cells || std::ranges::none_of(laws, &Law::is_huge);
  for (std::size_t law = 0; law < laws.size(); ++law) {
    const LawResult& result = results[law];
    if (result.has_run_short)
      return fmt::format("a case of {} went unchecked: {}", laws[law].name,
                         result.unchecked.value());
    has_an_excuse |= result.failed > 0 || (laws[law].is_huge() && result.known_cases() > 0);
  }
  if (has_an_excuse || has_crossed_2_31(total_of(results))) return std::nullopt;
  return "--huge was given, and no case past 2^31 cells or 2^32 bytes was judged";
}

std::vector<RarePair> rare_pairs(const LawResult& total, const Scope& scope) {
  std::vector<RarePair> pairs;
  for (const Op& op : blank_ops()) {
    const OperationTally& tally = total.operations[op.index()];
    if (tally.judged == 0 || scope.stand_ins[op.index()] || op.index() == op_index<op::Inspect>)
      continue;
    for (const Dtype dtype : scope.setups.dtypes) {
      const Int judged = tally.by_type.at(static_cast<std::size_t>(dtype));
      if (judged < enough_cases && total.coverage.contains(trait_of(dtype)))
        pairs.push_back({name_of(op), name_of(dtype), judged});
    }
  }
  std::ranges::stable_sort(pairs, {}, &RarePair::judged);
  return pairs;
}

Traits always_declined(const LawResult& total) {
  Traits names = total.declined;
  std::erase_if(names, [&](const std::string& name) { return total.coverage.contains(name); });
  return names;
}

}  // namespace tensorlaws::detail
