#include <algorithm>
#include <array>
#include <iostream>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/jobs.hpp"
#include "runner/cases/profile_json.hpp"
#include "runner/explain/report.hpp"
#include "runner/search/counts.hpp"
#include "runner/search/saved_report.hpp"
#include "runner/support/save.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {

namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 6> class_columns{
    {{"empty", "empty"},
     {"rank 0", "rank0"},
     {"strided", "strided"},
     {"past a tile", "tiled"},
     {"past 2^16", ">2^16"},
     {"special values", "special"}}};

std::string_view status_of(const LawResult& result) {
  return result.failed > 0 ? "failed" : result.passed > 0 ? "passed" : "skipped";
}

std::string heading() {
  std::string text = fmt::format("{:<40}{:>6}{:>6}{:>6}", "", "run", "skip", "known");
  for (const auto& [name, title] : class_columns)
    text += fmt::format(" {:>{}}", title, std::max<std::size_t>(title.size(), 5));
  return text + "  refused, by code\n";
}

std::string row(const Law& law, const LawResult& result) {
  std::string text =
      fmt::format("{:<8}{:<32}", result.failed > 0 ? "FAILED" : status_of(result), law.name);
  if (result.obstacle) return text + *result.obstacle + '\n';
  if (result.run() == 0 && result.skipped.size() == 1)
    return text + printable(result.skipped.begin()->first) + '\n';
  text +=
      fmt::format("{:>6} {:>5} {:>5}", result.run(), result.skipped_cases(), result.known_cases());
  for (const auto& [name, title] : class_columns) {
    text += fmt::format(" {:>{}}", share_of(result, name), std::max<std::size_t>(title.size(), 5));
  }
  const std::string codes = refusal_shares(result);
  return text + (codes.empty() ? "" : "  ") + codes + '\n';
}

Json law_report(const Law& law, const LawResult& result) {
  Json json{{"name", law.name},
            {"status", status_of(result)},
            {"run", result.run()},
            {"passed", result.passed},
            {"failed", result.failed},
            {"skipped", result.skipped_cases()},
            {"known", result.known_cases()},
            {"skipped_by_reason", result.skipped},
            {"known_by_title", result.known},
            {"coverage", Json::object()}};
  if (result.obstacle) json["reason"] = *result.obstacle;
  for (const auto& [name, count] : result.coverage) {
    json["coverage"][name] = static_cast<double>(count) / static_cast<double>(result.run());
  }
  return json;
}

/// One run of `check`: search every law, and then shrink each distinct failure once.
class Check {
 public:
  explicit Check(const Options& options)
      : options_(options),
        laws_(chosen_laws(options)),
        harness_(target_of(options.choice), settings()),
        known_(harness_),
        others_(options.jobs) {}

  int run() {
    // A long run must not end in a mistake that was there from its start.
    if (const auto& json = options_.json;
        json && !exists(*json) && !is_directory(absolute(*json).parent_path()))
      throw UsageError(
          fmt::format("--json: cannot write {}: no such folder", in_quotes(json->string())));
    std::cout << fmt::format("Checking {} with seed {}\n", printable(harness_.target().name),
                             options_.settings.seed);
    for (const std::string& note : harness_.declaration().notes)
      std::cout << printable(note) << '\n';
    for (const std::string& note : known_.stale()) std::cout << note << '\n';
    std::cout << '\n' << heading();
    search();
    std::cout << '\n';
    shrink_each();
    std::cout << skips_and_known(total_)
              << fmt::format("Cases: {} passed, {} failed, {} skipped, {} known\n", total_.passed,
                             total_.failed, total_.skipped_cases(), total_.known_cases())
              << fmt::format("Laws: {} passed, {} failed, {} skipped\n", statuses_["passed"],
                             statuses_["failed"], statuses_["skipped"]);
    if (options_.json) write_json(*options_.json);
    if (total_.failed > 0) return something_broke;
    if (total_.run() == 0) throw UsageError("nothing ran: every case was skipped");
    return all_held;
  }

 private:
  Settings settings() const {
    Settings settings = options_.settings;
    if (!settings.known) settings.known = shipped_findings(options_.choice);
    const std::size_t rounds = (laws_.size() + options_.jobs - 1) / options_.jobs;
    if (options_.time) settings.time = *options_.time / rounds;
    return settings;
  }

  Harness& harness_of(std::size_t job) {
    if (job == 0) return harness_;
    return others_[job] ? *others_[job]
                        : others_[job].emplace(harness_.target(), harness_.settings());
  }

  void search() {
    const auto progress = [&](std::size_t law) {
      if (law < laws_.size())
        show_progress(fmt::format("[{}/{}] {}", law + 1, laws_.size(), laws_[law].name));
    };
    progress(0);
    run_in_jobs(
        laws_.size(), options_.jobs,
        [&](std::size_t law, std::size_t job) {
          return Search(harness_of(job), laws_, known_).check(law);
        },
        [&](std::size_t law, const LawResult& result) {
          show_progress("");
          std::cout << row(laws_[law], result) << std::flush;
          add(laws_[law], result);
          progress(law + 1);
          return result.failed == 0 || !options_.settings.fail_fast;
        });
    show_progress("");
  }

  void add(const Law& law, const LawResult& result) {
    ++statuses_[status_of(result)];
    law_reports_.push_back(law_report(law, result));
    total_.passed += result.passed;
    total_.failed += result.failed;
    for (const auto& [reason, count] : result.skipped) total_.skipped[reason] += count;
    for (const auto& [title, count] : result.known) total_.known[title] += count;
    for (const Sighting& sighting : result.sightings) {
      auto& laws = laws_by_signature_[sighting.signature];
      if (laws.empty()) total_.sightings.push_back(sighting);
      laws.push_back(law.name);
    }
  }

  void shrink_each() {
    const std::vector<Sighting>& sightings = total_.sightings;
    const auto work = [&](std::size_t k, std::size_t job) -> Json {
      show_progress(fmt::format("shrinking failure {} of {}", k + 1, sightings.size()));
      const Counterexample found = shrink(harness_of(job), laws_, sightings[k]);
      const Report report = save_and_report(found, laws_[sightings[k].id.law], harness_);
      return {{"fault", to_string(sightings[k].signature)},
              {"laws", laws_by_signature_.at(sightings[k].signature)},
              {"case", sightings[k].id.index + 1},
              {"file", report.file ? Json(report.file->string()) : Json()},
              {"report", report.text}};
    };
    run_in_jobs(sightings.size(), options_.jobs, work, [&](std::size_t, const Json& failure) {
      show_progress("");
      std::cout << failure["report"].get<std::string>();
      if (const std::size_t others = failure["laws"].size() - 1; others > 0) {
        std::cout << fmt::format("  {} other law{} failed in the same way.\n", others,
                                 others == 1 ? "" : "s");
      }
      std::cout << std::endl;
      failure_reports_.push_back(failure);
      return true;
    });
  }

  void write_json(const std::filesystem::path& path) const {
    const Json json{{"format", "tensorlaws-report/1"},
                    {"subject", harness_.target().name},
                    {"profile", profile_to_json(harness_.scope().profile)},
                    {"seed", options_.settings.seed},
                    {"passed", total_.passed},
                    {"failed", total_.failed},
                    {"skipped", total_.skipped_cases()},
                    {"known", total_.known_cases()},
                    {"stale_findings", known_.stale()},
                    {"laws", law_reports_},
                    {"failures", failure_reports_}};
    std::cout.flush();
    try {
      replace_file(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
    } catch (const std::system_error& error) {
      throw UsageError(fmt::format("--json: cannot write {}: {}", in_quotes(path.string()),
                                   error.code().message()));
    }
  }

  const Options& options_;
  Laws laws_;
  Harness harness_;
  Known known_;
  std::vector<std::optional<Harness>> others_;
  LawResult total_;
  std::map<std::string_view, Int> statuses_;
  std::map<Signature, std::vector<std::string>> laws_by_signature_;
  std::vector<Json> law_reports_;
  std::vector<Json> failure_reports_;
};

}  // namespace

int check_command(const Options& options) { return Check(options).run(); }

}  // namespace tensorlaws::detail
