#include "cli/commands.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <sstream>

#include <fmt/format.h>

#include "properties/laws.hpp"
#include "runner/cases/json_stream.hpp"
#include "runner/cases/profile_json.hpp"
#include "runner/findings/shrink_files.hpp"
#include "runner/isolation/pinned_setups.hpp"
#include "runner/model/expectations.hpp"
#include "runner/model/reference_subject.hpp"
#include "runner/search/replay.hpp"
#include "runner/search/script.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

Profile profile_given(const std::string& text, Setups& setups) {
  try {
    if (text == "spec" || text == "wide" || text == "views") return profile_from_json(text);
    std::istringstream object(text);
    std::ifstream file(text, std::ios::binary);
    const bool is_object = text.find('{') != std::string::npos && !file;
    if (!is_object && !file)
      throw BadValue(in_quotes(text) + " is not spec, wide, views, a JSON object or a file");
    JsonStream stream(is_object ? static_cast<std::istream&>(object) : file, {100'000, 100'000});
    const auto document = stream.next();
    if (!document || stream.next()) throw BadValue("a profile is one JSON object");
    return profile_from_json(document->json, setups);
  } catch (const std::runtime_error& error) {
    throw UsageError(std::string("--profile: ") + error.what());
  }
}

void print_case(const Case& one) {
  if (!(std::cout << to_json(one, JsonStyle::json_line)))
    throw UsageError("cannot write to standard output");
}

}  // namespace

Laws chosen_laws(const Options& options) {
  Laws laws = matching(all_laws(), options.glob);
  if (laws.empty()) {
    throw UsageError(fmt::format("--law: {} matches no law; `tensorlaws laws` lists them",
                                 in_quotes(options.glob)));
  }
  return laws;
}

int laws_command(const Options& options) {
  for (const Law& law : chosen_laws(options))
    std::cout << fmt::format("{:<32} {}\n", law.name, law.statement);
  return all_held;
}

int replay_command(const Options& options) {
  Harness harness(target_of(options.choice), options.settings);
  const ReplayTally tally = replay_files(harness, options.files, std::cout);
  if (tally.failed > 0) return something_broke;
  if (tally.unjudged_failure) throw UsageError(*tally.unjudged_failure);
  return tally.passed > 0 ? all_held : could_not_run;
}

int shrink_command(const Options& options) {
  Harness harness(target_of(options.choice), options.settings);
  if (shrink_files(harness, all_laws(), options.files, std::cout)) return all_held;
  throw UsageError("some file could not be shrunk");
}

int eval_command(const Options& options) {
  Harness reference(
      {.name = "reference", .subject = reference_subject(), .takes_any_profile = true},
      options.settings);
  for (const std::filesystem::path& file : options.files) {
    read_cases(file, options.settings.max_replayed_cells, [&](Case one) {
      const Verdict verdict = replay(reference, one).verdict;
      const auto expects = [](const Step& step) { return step.expect.has_value(); };
      if (verdict.failure) {
        std::cerr << fmt::format("tensorlaws: {}: a wrong expectation was replaced\n", one.place);
      } else if (verdict.skipped && std::ranges::any_of(one.program.steps, expects)) {
        std::cerr << fmt::format("tensorlaws: {}: its expectations were replaced unchecked: {}\n",
                                 one.place, *verdict.skipped);
      }
      one.program = with_expectations(std::move(one.program), one.profile, Detail::everything);
      print_case(one);
      // The caller may be waiting for this answer before it sends the next case.
      std::cout.flush();
    });
  }
  return all_held;
}

int export_command(const Options& options) {
  const Settings& settings = options.settings;
  Scope scope{.max_cells = settings.max_cells};
  scope.profile = profile_given(options.profile, scope.setups);
  // There is no subject here that could lack a type.
  if (!settings.dtypes.empty()) scope.setups.dtypes = all_dtypes();
  scope.setups = pinned(scope.setups, settings);
  bool any = false;
  for (const Law& law : chosen_laws(options)) {
    if (law.is_huge()) continue;
    // A reader that knows no `into` would take such a step for a plain one.
    scope.destinations = law.is_about_destinations ? OpSet().set() : OpSet();
    for (Int index = 0; index < settings.cases; ++index) {
      try {
        Program program = case_of(law, scope, settings.seed, index).program;
        print_case({with_expectations(std::move(program), scope.profile, Detail::what_is_read),
                    scope.profile,
                    fmt::format("{}, seed {}, case {}", law.name, settings.seed, index + 1),
                    law.name});
        any = true;
      } catch (const OutsideScope& outside) {
        std::cerr << fmt::format("tensorlaws: case {} of {} is left out: {}\n", index + 1, law.name,
                                 outside.reason);
      }
    }
  }
  if (settings.names_huge_laws) throw UsageError("a huge case has too many cells to export");
  return any ? all_held : could_not_run;
}

}  // namespace tensorlaws::detail
