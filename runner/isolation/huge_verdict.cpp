#include "runner/isolation/huge_verdict.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "generators/shrink/rescale.hpp"
#include "runner/isolation/huge_memory.hpp"
#include "runner/model/huge.hpp"

namespace tensorlaws::detail {
namespace {

/// A default case gets this share of a deadline for each step, until it seems to hang.
constexpr double default_patience = 0.3;
/// Each GiB of the largest tensor adds so many deadlines.
constexpr double deadlines_for_a_gib = 2.5;
/// A case hangs if one of an eighth of its size takes under this share of its time.
constexpr double share_for_an_eighth = 1.0 / 32;

Verdict unchecked(std::string why) { return {.skipped = std::move(why), .is_unchecked = true}; }

/// A count that has wrapped to a negative one asks for more than any machine has.
bool names_petabytes(std::string words) {
  std::ranges::replace_if(
      words, [](unsigned char letter) { return std::isalnum(letter) == 0; }, ' ');
  std::istringstream text(words);
  for (std::string word; text >> word;) {
    const bool is_number = word.find_first_not_of("0123456789") == word.npos && word[0] != '0';
    if (word == "PiB" || word == "EiB" || (is_number && word.size() > 15)) return true;
  }
  return false;
}

/// Few libraries have a type of error for it, and the system's last resort is a `SIGKILL`.
bool ran_out_of_memory(const Failure& failure) {
  std::string words = failure.seen.message + failure.last_words;
  if (names_petabytes(words)) return false;
  std::erase_if(words, [](unsigned char letter) { return std::isalpha(letter) == 0; });
  for (char& letter : words) letter = static_cast<char>(std::tolower(letter));
  const auto says = [&](const char* phrase) { return words.find(phrase) != std::string::npos; };
  return failure.seen.outcome == Outcome::out_of_memory ||
         std::ranges::any_of(
             std::array{"outofmemory", "insufficientmemory", "notenoughmemory", "badalloc",
                        "memoryerror", "memoryallocation", "allocationfailed", "failedtoallocate",
                        "unabletoallocate", "cannotallocate", "cantallocate", "resourceexhausted",
                        "sigkill"},
             says);
}

bool has_hung(const Verdict& verdict) {
  return verdict.failure && verdict.failure->signature.kind == FailureKind::hang;
}

class HugeJudge {
 public:
  HugeJudge(Harness& harness, const Trial& trial, Seconds usual, const HugeAttempt& attempt)
      : harness_(harness),
        trial_(trial),
        attempt_(attempt),
        is_default_(!is_past_the_default(trial)) {
    const Settings& settings = harness.settings();
    const auto bytes =
        largest_tensor(trial) * static_cast<Int>(width_of(trial.program.setup.dtype()));
    full_ = usual + settings.deadline * deadlines_for_a_gib * static_cast<double>(bytes) / 0x1p30;
    const bool is_hurried =
        is_default_ && !settings.lifts_huge_limits() && !harness.declaration().compiles;
    first_ = is_hurried ? settings.deadline * default_patience : full_;
  }

  Verdict run() {
    const HugeTurn turn(harness_, !is_default_);
    bytes_ = memory_allowed(harness_, trial_);
    if (const auto lack = lack_of_memory(harness_, trial_)) return unchecked("too large: " + *lack);
    Verdict verdict = attempt_(trial_, {first_, bytes_});
    if (has_hung(verdict) && is_quick_when_smaller()) {
      if (first_ < full_) verdict = attempt_(trial_, {full_, bytes_});
    } else if (has_hung(verdict)) {
      return unchecked("too slow: a step ran out of time, and is slow on fewer cells too");
    }
    if (!verdict.failure) return verdict;
    if (ran_out_of_memory(*verdict.failure)) {
      const std::string& words = verdict.failure->seen.message;
      return unchecked("too large: " +
                       (words.empty() ? "it ran out of memory" : words.substr(0, 200)));
    }
    if (is_default_ && cannot_make_the_tensor(*verdict.failure))
      return unchecked("too large: the subject refuses to make a tensor of that size");
    return verdict;
  }

 private:
  std::optional<Verdict> verdict_on(Program program, Seconds time) {
    const auto trial = admit(std::move(program), harness_.replay_scope());
    return trial ? std::optional(attempt_(*trial, {time, bytes_})) : std::nullopt;
  }

  bool is_quick_when_smaller() {
    const Program& program = trial_.program;
    const Int scale = scale_within(program, largest_tensor(trial_) / 8);
    // What cannot be made smaller is no slower for its size.
    if (scale >= scale_of(program)) return true;
    const Seconds allowed = first_ * share_for_an_eighth;
    const auto verdict = verdict_on(rescaled(program, scale), first_ / 4);
    return verdict && !has_hung(*verdict) && harness_.slowest_huge_step() < allowed;
  }

  /// A library with a fixed capacity is not wrong for that.
  bool cannot_make_the_tensor(const Failure& failure) {
    if (failure.seen.outcome != Outcome::refused || trial_.forecasts[failure.step].refusal)
      return false;
    const Ints dims = largest_shape(trial_.program);
    const Recipe cells{Recipe::Pattern::cycling, cell_count(dims)};
    const auto verdict = verdict_on(
        {.steps = {{op::FromValues{dims, cells}}, {op::Inspect{}}}, .setup = trial_.program.setup},
        first_);
    return verdict && verdict->failure && verdict->failure->seen.outcome == Outcome::refused;
  }

  Harness& harness_;
  const Trial& trial_;
  const HugeAttempt& attempt_;
  bool is_default_;
  /// The time for a step, at first and at most.
  Seconds first_{};
  Seconds full_{};
  Int bytes_ = 0;
};

}  // namespace

Verdict huge_verdict(Harness& harness, const Trial& trial, Seconds usual,
                     const HugeAttempt& attempt) {
  return HugeJudge(harness, trial, usual, attempt).run();
}

}  // namespace tensorlaws::detail
