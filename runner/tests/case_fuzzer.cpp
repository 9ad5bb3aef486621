// libFuzzer's target: any bytes are either refused as a case file, or run as one should.

#include <cstdint>
#include <cstdlib>
#include <sstream>

#include "libraries/impl/impl_subject.hpp"
#include "runner/explain/report.hpp"
#include "runner/model/expectations.hpp"
#include "runner/model/reference_subject.hpp"
#include "runner/search/replay.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Int max_cells = 512;

Harness harness_for(std::shared_ptr<Subject> subject) {
  return {{.name = "fuzzed", .subject = std::move(subject), .takes_any_profile = true},
          {.max_replayed_cells = max_cells}};
}

void run(const Case& one) {
  static Harness reference = harness_for(reference_subject());
  static Harness views = harness_for(impl_views_subject());
  for (Harness* harness : {&reference, &views}) {
    const auto [trial, profile, verdict] = replay(*harness, one);
    if (!verdict.failure) continue;
    explanation(trial, *verdict.failure, Language::cpp, "");
    // The file's expectations may be wrong, but within its limits our code agrees with the oracle.
    const bool is_ours = harness == &reference || profile == Profile::spec() ||
                         profile == Profile::wide() || profile == Profile::views();
    if (is_ours && verdict.failure->signature.kind != FailureKind::claim) std::abort();
  }

  Case filled = one;
  filled.program = with_expectations(one.program, one.profile, Detail::everything);
  std::istringstream text(to_json(filled, JsonStyle::readable));
  try {
    read_cases(text, "written", max_cells, [](const Case& again) {
      if (replay(reference, again).verdict.failure) std::abort();
    });
  } catch (const UsageError&) {
    std::abort();
  }
}

}  // namespace
}  // namespace tensorlaws::detail

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tensorlaws::detail;
  std::istringstream text(std::string(data, data + size));
  try {
    read_cases(text, "fuzzed", max_cells, run);
  } catch (const UsageError&) {
    return 0;
  }
  return 0;
}
