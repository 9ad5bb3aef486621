#include "cli/json_report.hpp"

#include <fmt/format.h>

#include "runner/cases/profile_json.hpp"
#include "runner/explain/report.hpp"
#include "runner/search/enough_checked.hpp"
#include "runner/support/save.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

Json law_report(const Law& law, const LawResult& result) {
  Json json{{"name", law.name},
            {"status", result.status()},
            {"run", result.run()},
            {"passed", result.passed},
            {"failed", result.failed},
            {"skipped", result.skipped_cases()},
            {"known", result.known_cases()},
            {"skipped_by_reason", result.skipped},
            {"known_by_title", result.known},
            {"coverage", Json::object()}};
  if (const auto reason = result.shortfall()) json["reason"] = *reason;
  for (const auto& [name, count] : result.coverage) {
    json["coverage"][name] = static_cast<double>(count) / static_cast<double>(result.run());
  }
  return json;
}

Json failure_report(const ReportedFailure& failure) {
  return {{"fault", to_string(failure.diagnosis.signature)},
          {"laws", failure.laws},
          {"case", failure.case_index + 1},
          {"file", failure.report.file ? Json(failure.report.file->string()) : Json()},
          {"report", failure.report.text},
          {"request", request_kind_names.at(static_cast<std::size_t>(failure.request_kind))},
          {"traits", failure.diagnosis.traits},
          {"shrunk", failure.shrunk},
          {"recorded", failure.recorded},
          {"partly_shrunk", failure.partly_shrunk},
          {"flaky", failure.flaky}};
}

Json run_report(const RunRecord& record, const Laws& laws, const Settings& settings,
                const FindingFiles& findings) {
  using State = FindingFile::State;
  const LawResult total = total_of(record.results);
  Json json{{"format", "tensorlaws-report/1"},
            {"subject", ""},
            {"device", Json()},
            {"profile", Json::object()},
            {"seed", settings.seed},
            {"cut_short", record.cut_short ? Json(*record.cut_short) : Json()},
            {"passed", total.passed},
            {"failed", total.failed},
            {"skipped", total.skipped_cases()},
            {"known", total.known_cases()},
            {"never_checked", Json::array()},
            {"never_crossed", never_crossed(total)},
            {"rare_pairs", Json::array()},
            {"notes", Json::array()},
            {"stale_findings", findings.notes({State::mended, State::changed, State::skipped})},
            {"mended_findings", findings.notes({State::mended})},
            {"wide_findings", findings.notes({State::unrecorded})},
            {"laws", Json::array()},
            {"failures", Json::array()}};
  for (std::size_t law = 0; law < laws.size(); ++law)
    json["laws"].push_back(law_report(laws[law], record.results[law]));
  for (const ReportedFailure& failure : record.failures)
    json["failures"].push_back(failure_report(failure));
  return json;
}

void write(const std::filesystem::path& path, const Json& json) {
  try {
    replace_file(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
  } catch (const std::system_error& error) {
    throw UsageError(fmt::format("--json: cannot write {}: {}", in_quotes(path.string()),
                                 error.code().message()));
  }
}

}  // namespace

void write_json_report(const std::filesystem::path& path, const RunRecord& record, const Laws& laws,
                       const Harness& harness, const FindingFiles& findings) {
  Json json = run_report(record, laws, harness.settings(), findings);
  json["subject"] = harness.target().name;
  json["profile"] = profile_to_json(harness.declaration().profile, harness.declaration().setups);
  if (!harness.target().device.empty()) json["device"] = harness.target().device;
  json["never_checked"] = never_checked(total_of(record.results), harness.scope());
  for (const auto& [operation, type, judged] :
       rare_pairs(total_of(record.results), harness.scope()))
    json["rare_pairs"].push_back({{"operation", operation}, {"type", type}, {"cases", judged}});
  json["notes"] = harness.declaration().notes;
  write(path, json);
}

void begin_json_report(const std::filesystem::path& path, const Settings& settings) {
  if (!is_stream(path))
    write(path, run_report({{}, {}, "the subject had not started"}, {}, settings, {}));
}

}  // namespace tensorlaws::detail
