// The tool's side of a pytest suite. sdk/python/tensorlaws/_pytest.py writes the requests.

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <iostream>
#include <sstream>
#include <thread>

#include "cli/commands.hpp"
#include "properties/laws.hpp"
#include "runner/kernel/check.hpp"
#include "runner/run/test_bodies.hpp"
#include "runner/support/json.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

class ItemServer {
 public:
  explicit ItemServer(const Options& options) : options_(options), laws_(chosen_laws(options)) {}

  /// Throws if the subject would not start.
  Json answer(const Json& request) {
    const auto start = std::chrono::steady_clock::now();
    enter(request);
    std::ostringstream output;
    TestOutcome outcome;
    try {
      outcome = request.contains("law")       ? check(request, output)
                : request.contains("finding") ? finding(request, output)
                : request.contains("kernel")  ? kernel(request, output)
                                              : regression(request, output);
      // A kernel check is the only item of its run.
      if (!request.contains("kernel")) harness_.value().leave();
    } catch (const UsageError& error) {
      outcome.failures += "tensorlaws: " + indented(error.what(), "");
    }
    const std::size_t faults =
        memory_.value().new_findings ? memory_->new_findings->entries().size() : 0;
    // A failure's time for shrinking must not make the items after it fail.
    if (outcome.failures.empty() || faults == faults_)
      spent_ += std::chrono::steady_clock::now() - start;
    faults_ = faults;
    return {{"output", output.str()},
            {"failures", outcome.failures},
            {"known", outcome.known ? Json(*outcome.known) : Json()},
            {"skipped", outcome.skipped ? Json(*outcome.skipped) : Json()}};
  }

 private:
  /// Puts the subject inside the fixtures of the request's item.
  void enter(const Json& request) {
    Target target = target_of(options_.choice);
    if (request.contains("kernel")) target.name = to_text(request.at("kernel"));
    target.item = request.at("item").dump();
    target.replay_before = to_text(request.at("replay_before"));
    target.shrink_before = "TENSORLAWS_SHRINK=1 " + target.replay_before;
    target.replay_after = to_text(request.at("replay_after"));
    if (harness_ && harness_->enter(target)) return;
    memory_.emplace().every_law = &all_laws();
    harness_.emplace(std::move(target), options_.settings);
  }

  /// The first item of a suite replays or shrinks the file that the settings name.
  TestOutcome replay(const std::string& item, std::ostream& out) {
    Harness& harness = harness_.value();
    // The same item may come again, from a plugin that retries a failure.
    if (replayed_by_.empty()) replayed_by_ = item;
    if (replayed_by_ != item) return {.skipped = "the file was replayed, and no law runs"};
    if (options_.settings.shrinks) return shrink_in_test(harness, all_laws(), out);
    const TestOutcome outcome = replay_in_test(harness, options_.settings.replay.value(), out);
    return {outcome.skipped.value_or(outcome.failures)};
  }

  TestOutcome check(const Json& request, std::ostream& out) {
    if (options_.settings.replay) return replay(to_text(request.at("law")), out);
    Harness& harness = harness_.value();
    const auto law = std::ranges::find(laws_, to_text(request.at("law")), &Law::name);
    std::optional<TimeAllowed> time;
    if (options_.time) {
      const Seconds left = *options_.time - spent_;
      // Half is held back at first, for a later law that needs more than its share.
      time = {left / (2 * request.at("items_left").get<double>() - 1), left};
    }
    return check_in_test(harness, laws_, law - laws_.begin(), memory_.value(), out, time);
  }

  /// No one item sees what the others make of a replay, so the request names them.
  TestOutcome kernel(const Json& request, std::ostream& out) {
    const auto is_among = [&](const char* list, const std::string& name) {
      return std::ranges::count(request.at(list), Json(name)) > 0;
    };
    std::string failures;
    bool is_claimed = request.at("has_suites");
    const auto watcher = [&](const Case& one, const std::optional<std::string>& skipped) {
      const std::string owner = one.kernel ? one.kernel->test : "";
      const bool is_run = is_among("kernel_tests", owner);
      is_claimed = is_claimed || is_run;
      if (skipped && owner == harness_->target().name)
        failures += unjudged_failure(one.place, *skipped) + '\n';
      if (!is_run && is_among("whole_files", owner.substr(0, owner.find("::"))))
        failures += unjudged_failure(one.place, "there is no test " + owner) + '\n';
    };
    TestOutcome outcome =
        check_body(harness_.value(), {.time = options_.time, .watcher = watcher}, out);
    if (options_.settings.replay && !is_claimed && failures.empty())
      failures = "tensorlaws: no saved case is for a test of this run, so nothing was replayed\n";
    outcome.failures += failures;
    return outcome;
  }

  TestOutcome finding(const Json& request, std::ostream& out) {
    if (options_.settings.replay) return replay(to_text(request.at("finding")), out);
    return finding_in_test(harness_.value(), laws_, to_text(request.at("finding")), memory_.value(),
                           out);
  }

  TestOutcome regression(const Json& request, std::ostream& out) {
    TestOutcome outcome = replay_in_test(harness_.value(), to_text(request.at("file")), out);
    if (!outcome.skipped) {
      some_case_runs_ = true;
      return outcome;
    }
    if (!some_case_runs_) {
      std::ostringstream unread;
      some_case_runs_ = !replay_in_test(*harness_, to_text(request.at("folder")), unread).skipped;
    }
    if (*some_case_runs_) return outcome;
    return {"tensorlaws: every case in the folder is skipped. Here:\n" + *outcome.skipped};
  }

  const Options& options_;
  const Laws laws_;
  std::optional<Harness> harness_;
  std::optional<RunMemory> memory_;
  Seconds spent_{};
  std::size_t faults_ = 0;
  std::string replayed_by_;
  std::optional<bool> some_case_runs_;
};

}  // namespace

int serve_command(const Options& options) {
  ItemServer server(options);
  static std::atomic<bool> is_answering = false;
  // If pytest dies, nobody is left to hear the answer.
  std::thread([] {
    pollfd input{STDIN_FILENO, 0, 0};
    TEMP_FAILURE_RETRY(poll(&input, 1, -1));
    is_answering.wait(false);
    std::_Exit(could_not_run);
  }).detach();
  for (std::string line; std::getline(std::cin, line);) {
    is_answering = true;
    is_answering.notify_one();
    const Json answer = server.answer(parsed(line));
    is_answering = false;
    std::cout << answer.dump(-1, ' ', true, Json::error_handler_t::replace) << std::endl;
  }
  return all_held;
}

}  // namespace tensorlaws::detail
