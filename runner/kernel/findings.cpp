#include "runner/kernel/findings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "runner/isolation/recurrence.hpp"
#include "runner/kernel/case_words.hpp"
#include "runner/kernel/shrink_case.hpp"
#include "runner/model/cause.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

/// A run ends at this much trouble. A plain failure that comes again is 1.
constexpr Int enough_trouble = 60;
constexpr Int trouble_of_a_plain_finding = 20;
constexpr Int trouble_of_a_twisted_finding = 3;

/// A finding keeps a few cases of each size, so that a new fault in large ones shows too.
constexpr Int worked_cases_of_a_size = 2;
constexpr Int most_cells_that_worked = 1 << 17;
constexpr std::size_t most_entries_that_worked = 200;

bool is_worth_keeping(const KernelFinding& finding, const Attempt& passed) {
  std::size_t entries = 0;
  for (const auto& [name, list] : passed.draw.lists) entries += list.size();
  return finding.worked && finding.repeats == 1 && passed.judged_cells &&
         passed.cells() <= most_cells_that_worked && entries <= most_entries_that_worked &&
         finding.cause.is_met_by(passed);
}

bool is_as_recorded(const KernelFault& fault, const SavedFailure& saved) {
  return saved.gave.empty() || std::ranges::any_of(saved.gave, [&](const std::string& recorded) {
           return are_as_recorded(fault.statement, recorded);
         });
}

}  // namespace

void KernelFindings::take_known(const ReplayedFile& file, std::ostream& out) {
  const auto& [attempt, why_not] = file.replayed;
  const auto& failure = file.saved.failure;
  const std::string heading = "The known finding " + printable(file.path.string());
  const auto dismiss = [&](const std::string& why) {
    return fmt::format("{} {}, and excuses nothing.", heading, printable(why));
  };
  if (!attempt.failed()) {
    const std::string note =
        dismiss(why_not ? "is skipped, because " + *why_not : "is mended: it no longer fails");
    if (!why_not && attempts_.harness().settings().strict)
      complaints_ += note + " Remove it: the run is strict.\n";
    out << note << '\n';
  } else if (!failure || !failure->worked_draws) {
    out << dismiss("records too little")
        << " To record it: " << command_to_shrink(attempts_.harness(), file.path) << '\n';
  } else if (const auto other = misfit(file.saved.kernel.value(), attempt)) {
    out << dismiss("is skipped, because " + *other) << '\n';
  } else if (!is_as_recorded(attempt.fault, *failure)) {
    complaints_ +=
        fmt::format("FAILED: {}\n{}", dismiss("now fails in another way"), account_of(attempt));
  } else {
    const Known& known =
        known_.emplace_back(Known{cause_of(attempts_, attempt), file.path.filename()});
    if (known.cause.precondition) plan_.avoid(*known.cause.precondition, true);
    out << heading << " holds: " << printable(failure->summary) << '\n';
  }
}

void KernelFindings::load_known(const BodyCheck& check, std::ostream& out) {
  Harness& harness = attempts_.harness();
  std::vector<KernelDraw> worked;
  for (const std::filesystem::path& folder : harness.settings().known) {
    if (folder == "none") continue;
    for (const ReplayedFile& file : replay_own_files(attempts_, check, folder)) {
      const std::size_t before = known_.size();
      take_known(file, out);
      if (known_.size() > before)
        std::ranges::copy(file.saved.failure->worked_draws.value(), std::back_inserter(worked));
    }
  }
  // A known defect may have spoilt the process.
  harness.restart();
  for (const KernelDraw& draw : worked) {
    const Attempt again = attempts_.guess(draw);
    if (!again.failed() || misfit(draw, again)) continue;
    KernelFinding broken{{again}, "it worked when a known finding was saved"};
    broken.save(harness);
    fresh_.push_back(std::move(broken));
    return;
  }
}

const KernelFindings::Known* KernelFindings::excuse_for(const Attempt& failed) const {
  const auto found = std::ranges::find_if(
      known_, [&](const Known& known) { return known.cause.explains(failed); });
  return found == known_.end() ? nullptr : &*found;
}

const KernelFinding* KernelFindings::earlier_like(const Attempt& failed) const {
  const auto found = std::ranges::find_if(fresh_, [&](const KernelFinding& finding) {
    const KernelCause& cause = finding.cause;
    // The run fails anyway, so one plain failure may stand for all that look like it.
    return cause.explains(failed) ||
           (!cause.precondition && failed.draw.twists.empty() && show_alike(cause.shrunk, failed));
  });
  return found == fresh_.end() ? nullptr : &*found;
}

bool KernelFindings::has_a_plain_cause(const KernelFinding& except) const {
  const auto is_plain = [&](const auto& one) {
    return &one.cause != &except.cause && !one.cause.precondition;
  };
  return std::ranges::any_of(known_, is_plain) || std::ranges::any_of(fresh_, is_plain);
}

std::optional<Attempt> KernelFindings::failure_without_twists(const Attempt& failed) {
  if (failed.draw.twists.empty()) return std::nullopt;
  KernelDraw plain = failed.draw;
  plain.twists.clear();
  Attempt again = attempts_.guess(plain, terms_for(failed.fault.kind));
  return again.failed() ? std::optional(std::move(again)) : std::nullopt;
}

void KernelFindings::count_again(const Attempt& failed, const KernelCause& cause) {
  if (!cause.precondition) {
    trouble_ += failed.spoils ? enough_trouble : 1;
    return;
  }
  if (cause.precondition->kind == Precondition::Kind::like) return;
  if (failed.draw.twists.size() == 1) plan_.note_failure(failed);
  if (failed.spoils) plan_.avoid(*cause.precondition, false);
}

std::optional<std::string> KernelFindings::meet(const Attempt& failed, const std::string& origin) {
  KernelFinding finding{{failed}, origin, {}, repeats_while_in_doubt};
  Attempt reduced = failed;
  for (const bool is_untwisted : {false, true}) {
    if (const Known* known = excuse_for(reduced)) return known->title;
    if (const KernelFinding* earlier = earlier_like(reduced)) {
      count_again(reduced, earlier->cause);
      return std::nullopt;
    }
    if (is_untwisted) break;
    finding.earlier.assign(attempts_.earlier().begin(), attempts_.earlier().end());
    reduced = failure_without_twists(failed).value_or(failed);
  }
  enter(std::move(finding), reduced);
  return std::nullopt;
}

bool KernelFindings::confirm(KernelFinding& finding, const Attempt& failed) {
  Harness& harness = attempts_.harness();
  std::optional<Attempt> seen;
  bool is_stable = true;
  const auto fails = [&](bool /*starts_a_round*/) {
    Attempt again = attempts_.guess(failed.draw);
    is_stable = is_stable && again.failed() && again.fault.statement == failed.fault.statement;
    if (again.failed()) seen = again;
    return again.failed();
  };
  const Tries tries{.runs = failed.fault.kind == FailureKind::hang ? 1 : 400};
  Frequency frequency = frequency_of(harness, tries, fails);
  if (!frequency) return false;
  const bool was_first = frequency.fails == Fails::always;
  // Only the first round pays for a new process.
  if (!seen->spoils || !was_first) frequency = frequency_of(harness, {3, tries.runs, false}, fails);
  finding.repeats = was_first && frequency.fails == Fails::always
                        ? 1
                        : std::clamp<Int>(30 * frequency.runs_per_failure, 400, most_repeats);
  finding.is_stable = is_stable;
  finding.earlier.clear();
  finding.cause = cause_of(attempts_, std::move(*seen));
  finding.worked.emplace();
  return true;
}

/// For a case that passes alone: whether it fails in a process that another failure has spoilt.
bool KernelFindings::follows_from_another(const KernelFinding& finding, const Attempt& failed) {
  return std::ranges::any_of(fresh_, [&](const KernelFinding& other) {
    return &other != &finding &&
           frequency_of(attempts_.harness(), {}, [&](bool /*starts_a_round*/) {
             attempts_.guess(other.cause.shrunk.draw);
             return attempts_.guess(failed.draw).failed();
           });
  });
}

void KernelFindings::enter(KernelFinding entered, const Attempt& reduced) {
  Harness& harness = attempts_.harness();
  KernelFinding& finding = fresh_.emplace_back(std::move(entered));
  // Whatever ends the run from here on, the failure is on disk and is reported.
  if (saves) finding.save(harness, "-unshrunk");
  const auto is_another = [&](const Attempt& other) {
    const KernelFinding* earlier = earlier_like(other);
    return excuse_for(other) != nullptr || (earlier != nullptr && earlier != &finding);
  };
  const bool others_are_plain = has_a_plain_cause(finding);
  const auto [small, neighbours] = shrunk_case(attempts_, reduced, [&](const Attempt& other) {
    if (is_another(other)) return true;
    // A twist must not be left to take the blame for a plain failure that shrinking has slid into.
    const auto plain = others_are_plain ? failure_without_twists(other) : std::nullopt;
    return plain && is_another(*plain);
  });
  if (!confirm(finding, small) && !confirm(finding, reduced) &&
      follows_from_another(finding, reduced)) {
    finding.remove_file();
    fresh_.pop_back();
    trouble_ += trouble_of_a_plain_finding;
    return;
  }
  for (const Attempt& passed : neighbours) {
    if (is_worth_keeping(finding, passed)) finding.worked->push_back(passed.draw);
  }
  if (saves) finding.save(harness);
  const auto precondition = finding.cause.precondition;
  if (!precondition) {
    trouble_ += finding.cause.shrunk.spoils || finding.repeats > 1 ? enough_trouble
                                                                   : trouble_of_a_plain_finding;
    return;
  }
  trouble_ += trouble_of_a_twisted_finding;
  plan_.suspect(*precondition);
  if (precondition->kind == Precondition::Kind::like) return;
  plan_.note_failure(finding.cause.shrunk);
  count_again(reduced, finding.cause);
  // The stronger keyword on a tensor makes the weaker one needless.
  std::erase_if(fresh_, [&](const KernelFinding& other) {
    const bool is_needless =
        other.cause.precondition && precondition->outdoes(*other.cause.precondition);
    if (is_needless) other.remove_file();
    return is_needless;
  });
}

void KernelFindings::note_pass(const Attempt& passed) {
  for (KernelFinding& finding : fresh_) {
    if (!is_worth_keeping(finding, passed)) continue;
    Int& kept = finding.worked_by_size[Dice::octave_of(passed.cells() + 1)];
    if (kept == worked_cases_of_a_size) continue;
    if (passed.ran_once && attempts_.guess(passed.draw).outcome != KernelOutcome::passed) continue;
    finding.worked->push_back(passed.draw);
    ++kept;
  }
}

bool KernelFindings::are_enough() const { return trouble_ >= enough_trouble; }

std::string KernelFindings::reports() {
  const Harness& harness = attempts_.harness();
  std::string text = complaints_;
  std::string keywords;
  for (KernelFinding& finding : fresh_) {
    if (finding.worked) finding.save(harness);
    text += fmt::format("FAILED {} ({})\n{}", printable(harness.target().name), finding.origin,
                        account_of(finding.cause.shrunk));
    const std::string keyword =
        finding.worked ? keyword_for(finding.cause, harness.declaration().language) : "";
    if (std::ranges::any_of(finding.cause.shrunk.draw.twists, is_far))
      text += "  Look for an offset that is worked out in 32 bits.\n";
    if (!keyword.empty()) {
      text += fmt::format("  If your kernel need not take this, {}.\n", keyword);
      keywords += fmt::format("  {}\n", keyword);
    }
    text += finding.saved.text;
    if (finding.repeats > 1) {
      text +=
          "  It does not always fail alone, so a replay repeats it, after any earlier cases in the "
          "file.\n  Look for state, or a race.\n";
    }
    text += '\n';
  }
  return fresh_.size() > 1 && !keywords.empty()
             ? text + "To state them all as preconditions:\n" + keywords
             : text;
}

}  // namespace tensorlaws::detail
