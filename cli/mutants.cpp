#include <fnmatch.h>

#include <algorithm>
#include <iostream>

#include <fmt/core.h>

#include <tensorlaws/reference/steps.hpp>

#include "cli/commands.hpp"
#include "cli/jobs.hpp"
#include "properties/laws.hpp"
#include "properties/mutants/subjects.hpp"
#include "runner/replay.hpp"
#include "runner/shrink.hpp"
#include "runner/text.hpp"

namespace tensorlaws::detail {
namespace {

using mutants::Fault;

/// The steps up to the one that fails, and the cells of the largest tensor.
Json size_of(std::span<const Trial> trials, const Failure& failure) {
  std::size_t steps = failure.step + 1;
  Int cells = 0;
  for (const Trial& trial : trials) {
    if (&trial != &trials.back()) steps += trial.outline.size();
    for (const Forecast& forecast : trial.outline)
      cells = std::max(cells, cell_count(forecast.dims));
  }
  return {{"steps", steps}, {"cells", cells}};
}

/// Runs the very cases that `check` would, but a few of each law at a time, to stop sooner.
Json hunt(const Fault& fault, Settings settings) {
  settings.fail_fast = true;
  Harness harness(target_of({"mutant:" + std::string(fault.about.name)}), settings);
  const auto [trial, profile, verdict] = replay(harness, mutants::witness_of(fault));
  if (!verdict.failure)
    throw UsageError(fmt::format("the witness of {} does not show it", fault.about.name));
  Json outcome{{"witness", size_of({&trial, 1}, *verdict.failure)}};
  harness.restart();

  const Laws& laws = all_laws();
  const Known none;
  Search search(harness, laws, none);
  LawResult result;
  for (Int first = 0; first < settings.cases;) {
    const Int last = std::min(settings.cases, first + std::clamp<Int>(first / 2, 10, 50));
    for (std::size_t law = 0; law < laws.size(); ++law) {
      search.run(law, first, last, result);
      if (result.sightings.empty()) continue;
      const Counterexample found = shrink(harness, laws, result.sightings.front());
      outcome["law"] = laws[law].name;
      outcome["case"] = found.sighting.id.index + 1;
      outcome["shrunk"] =
          size_of(found.trials, found.failure.value_or(Failure{{}, found.sighting.step}));
      return outcome;
    }
    first = last;
  }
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
      faults.size(), options.jobs, [&](std::size_t k) { return hunt(faults[k], options.settings); },
      use);
  show_progress("");
  std::cout
      << fmt::format(
             "\n{} of {} shrank to no more steps than the witness, and at most twice its cells\n",
             small, faults.size())
      << fmt::format("{} of {} caught\n", caught, faults.size());
  return caught == faults.size() ? all_held : something_broke;
}

}  // namespace tensorlaws::detail
