#include "runner/kernel/check.hpp"

#include <algorithm>
#include <chrono>
#include <map>

#include <fmt/format.h>

#include "runner/kernel/findings.hpp"
#include "runner/run/counts.hpp"
#include "runner/support/save.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Int usual_cases = 2'000, cases_on_a_device = 1'000, interpreted_cases = 500;
/// They come first, so that a gross fault is met on a case that needs no shrinking.
constexpr Int tiny_cases = 12;
constexpr Int fewest_cases_in_time = 20;
/// On a device each new shape may compile a kernel.
constexpr Int cases_for_a_shape = 16;

class KernelSearch {
 public:
  KernelSearch(Attempts& attempts, const BodyCheck& check)
      : findings_(attempts, plan_),
        attempts_(attempts),
        check_(check),
        settings_(attempts.harness().settings()) {}

  /// With `takes_failures` off, it only looks for cases that work.
  void run(bool takes_failures) {
    const auto start = std::chrono::steady_clock::now();
    const auto cases_left = [&]() -> Int {
      if (!check_.time) return cases() - sent_;
      return std::chrono::steady_clock::now() - start < *check_.time ? usual_cases : 0;
    };
    while (cases_left() > 0 && !findings_.are_enough()) {
      const Int most = is_interpreted_ || is_on_a_device() ? 4 : 32;
      std::vector<KernelRequest> requests;
      while (std::ssize(requests) < std::min({most, sent_ / 4 + 1, std::max<Int>(cases_left(), 1)}))
        requests.push_back(request(sent_ + std::ssize(requests)));
      for (const Attempt& attempt : attempts_.run(requests)) count(attempt, takes_failures);
    }
  }

  /// Why a run with no failure has not passed either, if so.
  std::optional<std::string> shortfall() const {
    if (auto why = result_.shortfall()) return why;
    if (check_.time && sent_ < fewest_cases_in_time)
      return fmt::format("the time ran out after {} cases", sent_);
    if (has_judged_cells_) return std::nullopt;
    return "no model ever changed, and k.expect saw no cell: say what must come out, as with "
           "k.output";
  }

  std::string summary() const {
    return fmt::format("seed {}: {}\n{}{}{}", settings_.seed, counts_of(result_), plan_.table(),
                       largest_in_words(), skips_and_known(result_));
  }

  KernelFindings& findings() { return findings_; }

 private:
  bool is_on_a_device() const { return !attempts_.harness().target().device.empty(); }

  /// The cell budget may keep an extent from ever being long.
  std::string largest_in_words() const {
    std::string text;
    for (const auto& [name, value] : largest_)
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name, value);
    return text.empty() ? text : indented("passed up to    " + text, "  ");
  }

  Int cases() const {
    if (settings_.has_cases) return settings_.cases;
    // With a failure to report, a slow run goes on only long enough to try each twist.
    if (is_interpreted_) return interpreted_cases / (findings_.fresh().empty() ? 1 : 2);
    return is_on_a_device() ? cases_on_a_device : usual_cases;
  }

  KernelRequest request(Int index) {
    using enum Recipe::Pattern;
    Dice dice(scramble(settings_.seed) + index);
    KernelDraw draw{attempts_.harness().target().name, check_.number,
                    static_cast<std::uint32_t>(dice.bits() >> 33)};
    draw.values =
        dice.pick<Recipe::Pattern>({normal, normal, normal, mixed, mixed, mixed, special, zeros});
    if (index >= tiny_cases / 2) draw.twists = plan_.next(dice);
    const Int shape =
        is_on_a_device() ? (index + cases_for_a_shape - 1) / cases_for_a_shape : index;
    using Mix = KernelSizes::Mix;
    const Mix mix = shape < (is_on_a_device() ? 2 : tiny_cases) ? Mix::tiny
                    : shape % usual_cases < interpreted_cases   ? Mix::full
                                                                : Mix::light;
    return {std::move(draw), scramble(~settings_.seed) + shape, mix, sizes_, settings_.max_cells};
  }

  void count(const Attempt& attempt, bool takes_failures) {
    ++sent_;
    sizes_ = std::max(sizes_, attempt.sizes);
    is_interpreted_ = is_interpreted_ || attempt.is_interpreted;
    plan_.note(attempt);
    if (attempt.outcome == KernelOutcome::refused) return;
    const auto is_large = [](const auto& named) { return named.second > trivial_cells; };
    Share ignored;
    Share& share =
        attempt.cells() > trivial_cells || std::ranges::any_of(attempt.draw.integers, is_large)
            ? result_.substantial
            : ignored;
    ++share.sent;
    if (attempt.outcome == KernelOutcome::skipped) return result_.count_skip(attempt.fault.message);
    ++share.run;
    if (!attempt.failed()) {
      ++result_.passed;
      ++share.passed;
      for (const auto& [name, value] : attempt.draw.integers) {
        Int& largest = largest_.try_emplace(name.substr(0, name.find('#')), value).first->second;
        largest = std::max(largest, value);
      }
      has_judged_cells_ = has_judged_cells_ || attempt.judged_cells;
      return findings_.note_pass(attempt);
    }
    if (!takes_failures) return;
    const auto title =
        findings_.meet(attempt, fmt::format("seed {}, case {}", settings_.seed, sent_));
    ++(title ? result_.known[*title] : result_.failed);
  }

  TwistPlan plan_;
  KernelFindings findings_;
  Attempts& attempts_;
  const BodyCheck& check_;
  const Settings& settings_;
  LawResult result_;
  std::map<std::string, Int> largest_;
  Int sent_ = 0;
  Int sizes_ = 0;
  bool is_interpreted_ = false;
  bool has_judged_cells_ = false;
};

TestOutcome shrink_in_place(Attempts& attempts, const BodyCheck& check, std::ostream& out) {
  const Harness& harness = attempts.harness();
  TestOutcome outcome{.skipped = "no file is for this check"};
  for (const std::filesystem::path& file : case_files_in(harness.settings().replay.value())) {
    read_cases(file, harness.settings().max_replayed_cells, [&](const Case& one) {
      if (one.kernel) check.watcher(one, std::nullopt);
    });
  }
  for (const auto& [path, saved, replayed] :
       replay_own_files(attempts, check, harness.settings().replay.value())) {
    outcome.skipped.reset();
    const std::string name = printable(path.string());
    KernelSearch search(attempts, check);
    search.findings().saves = false;
    if (replayed.attempt.failed()) search.findings().meet(replayed.attempt, name);
    const auto& fresh = search.findings().fresh();
    if (fresh.empty() || !fresh[0].worked) {
      outcome.failures += fmt::format("{} is left as it is: it does not fail by itself.\n", name);
      continue;
    }
    search.run(false);
    replace_file(path, fresh[0].file_text(harness));
    out << name << " is shrunk and recorded.\n";
  }
  return outcome;
}

}  // namespace

TestOutcome check_body(Harness& harness, const BodyCheck& check, std::ostream& out) {
  const Settings& settings = harness.settings();
  Attempts attempts(harness);
  if (settings.shrinks) return shrink_in_place(attempts, check, out);
  if (settings.replay) return replay_body(attempts, check, *settings.replay);

  KernelSearch search(attempts, check);
  std::string cut_short;
  try {
    search.findings().load_known(check, out);
    search.run(true);
  } catch (const UsageError& error) {
    cut_short = "tensorlaws: " + indented(error.what(), "");
  }
  TestOutcome outcome{search.findings().reports() + cut_short};
  if (const auto why = search.shortfall(); why && outcome.failures.empty())
    outcome.failures = "tensorlaws: too little was checked: " + printable(*why) + '\n';
  if (cut_short.empty()) out << search.summary() << std::flush;
  return outcome;
}

}  // namespace tensorlaws::detail
