#include <fnmatch.h>

#include <algorithm>
#include <iostream>

#include <fmt/format.h>

#include <tensorlaws/reference/steps.hpp>

#include "cli/commands.hpp"
#include "cli/jobs.hpp"
#include "cli/terminal.hpp"
#include "mutants/subjects.hpp"
#include "properties/laws.hpp"
#include "runner/search/replay.hpp"
#include "runner/search/script.hpp"
#include "runner/shrink/shrink.hpp"
#include "runner/support/json.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

using mutants::Fault;

/// The steps up to the one that fails, and the cells of the largest tensor.
Json size_of(std::span<const Trial> trials, const Failure& failure) {
  std::size_t steps = failure.step + 1;
  Int cells = 0;
  for (const Trial& trial : trials) {
    if (&trial != &trials.back()) steps += trial.forecasts.size();
    for (const Forecast& forecast : trial.forecasts)
      cells = std::max(cells, cell_count(forecast.dims));
  }
  return {{"steps", steps}, {"cells", cells}};
}

OpSet operations_in(const Program& program) {
  OpSet used;
  for (const Step& step : program.steps) used.set(step.op.index());
  return used;
}

/// How much of the search a law gets: more if its programs use the operations that `witness` does.
double weight_of(const Law& law, const Scope& scope, const Trial& witness, std::size_t culprit) {
  const OpSet wanted = operations_in(witness.program) & ~ops<op::Filled, op::FromValues>();
  double weight = 0.5;
  for (Int index = 0; index < 30; ++index) {
    try {
      const OpSet used = operations_in(case_of(law, scope, 0, index).program);
      weight += (used[culprit] ? 1 : 0) + ((used & wanted) == wanted ? 4 : 0);
    } catch (const OutsideScope&) {
      continue;
    }
  }
  return weight;
}

/// Runs the very cases that `check` would, until one fails. Only their order differs: the likeliest
/// laws go furthest first, which makes the table several times quicker.
Json hunt(const Fault& fault, const Settings& given) {
  Settings settings = given;
  settings.fail_fast = true;
  Harness harness(target_of({"mutant:" + std::string(fault.about.name)}), settings);
  const auto [witness, profile, verdict] = replay(harness, mutants::witness_of(fault));
  if (!verdict.failure)
    throw UsageError(fmt::format("the witness of {} does not show it", fault.about.name));
  Json outcome{{"witness", size_of({&witness, 1}, *verdict.failure)}};
  harness.restart();

  struct Lane {
    std::size_t law;
    double weight;
    Int done = 0;
  };
  const Laws& laws = ordinary_laws();
  std::vector<Lane> lanes;
  for (const Law& law : laws) {
    lanes.push_back(
        {lanes.size(), weight_of(law, harness.scope(), witness, verdict.failure->signature.op)});
  }
  const KnownFindings none;
  Search search(harness, laws, none);
  LawResult result;
  constexpr Int turn = 20;
  while (!lanes.empty() && result.plainest.all().empty()) {
    const auto lane = std::ranges::min_element(lanes, {}, [](const Lane& one) {
      return static_cast<double>(one.done + turn) / one.weight;
    });
    const Int cases = share_of_cases(harness, laws[lane->law], settings.cases);
    search.run(lane->law, lane->done, std::min(lane->done + turn, cases), result);
    lane->done += turn;
    if (lane->done >= cases) lanes.erase(lane);
  }
  if (result.plainest.all().empty()) return outcome;

  const Counterexample found =
      shrink(harness, none, unshrunk(harness, laws, result.plainest.all().front()));
  outcome["law"] = laws[found.id.law].name;
  outcome["case"] = found.id.index + 1;
  outcome["shrunk"] = size_of(found.trials, found.failure.value_or(Failure{{}, found.step}));
  return outcome;
}

std::string size_text(const Json& size) {
  return fmt::format("{:>5} {:>7}", size["steps"].get<Int>(), size["cells"].get<Int>());
}

}  // namespace

int mutants_command(const Options& options) {
  std::vector<Fault> faults = mutants::all_faults();
  std::erase_if(faults, [&](const Fault& fault) {
    return fnmatch(options.glob.c_str(), std::string(fault.about.name).c_str(), 0) != 0;
  });
  if (faults.empty())
    throw UsageError("--fault: " + in_quotes(options.glob) + " matches no planted fault");
  if (options.list) {
    for (const auto& [about, make] : faults) {
      std::cout << fmt::format("{:<44} {:<24} {}\n", about.name, about.kind, about.description);
    }
    return all_held;
  }

  constexpr std::string_view columns = "{:<44} {:<24} {:<31} {:>5}  {:>13}  {:>13}\n";
  std::cout << fmt::format(columns, fmt::format("seed {}", options.settings.seed), "", "", "",
                           "shrunk", "witness")
            << fmt::format(columns, "fault", "kind", "caught by", "case", "steps   cells",
                           "steps   cells");
  std::size_t caught = 0;
  std::size_t small = 0;
  const auto use = [&](std::size_t k, const Json& outcome) {
    const bool lived = !outcome.contains("law");
    const Json& witness = outcome["witness"];
    show_progress("");
    std::cout << fmt::format(columns, faults[k].about.name, faults[k].about.kind,
                             outcome.value("law", "LIVED"), lived ? "" : outcome["case"].dump(),
                             lived ? "" : size_text(outcome["shrunk"]), size_text(witness))
              << std::flush;
    show_progress(fmt::format("[{}/{}]", k + 1, faults.size()));
    if (lived) return true;
    ++caught;
    small += outcome["shrunk"]["steps"] <= witness["steps"] &&
             outcome["shrunk"]["cells"] <= 2 * witness["cells"].get<Int>();
    return true;
  };
  run_in_jobs(
      faults.size(), options.jobs,
      [&](std::size_t k, std::size_t) { return hunt(faults[k], options.settings); }, use);
  show_progress("");
  std::cout
      << fmt::format(
             "\n{} of {} shrank to no more steps than the witness, and at most twice its cells\n",
             small, faults.size())
      << fmt::format("{} of {} caught\n", caught, faults.size());
  return caught == faults.size() ? all_held : something_broke;
}

}  // namespace tensorlaws::detail
