#include "runner/shrink/shrink.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>
#include <rapidcheck/shrinkable/Create.h>

#include "generators/shrink/smaller_programs.hpp"
#include "runner/cases/case_file.hpp"
#include "runner/isolation/diagnosis.hpp"
#include "runner/isolation/recurrence.hpp"
#include "runner/model/cause.hpp"
#include "runner/model/compiled.hpp"
#include "runner/model/inspection.hpp"
#include "runner/shrink/threshold.hpp"
#include "runner/shrink/variations.hpp"

namespace tensorlaws::detail {
namespace {

using Clock = std::chrono::steady_clock;
using Tree = rc::Shrinkable<Program>;

constexpr Seconds time_allowed{20};

/// Cases that run one after another in one process, each with the tree of its shrinks.
struct Sequence {
  std::vector<Tree> trees;
  std::vector<Trial> trials;

  void add(const Trial& trial, const Scope& scope) {
    trees.push_back(rc::shrinkable::shrinkRecur(
        trial.program, [&scope](const Program& one) { return smaller_programs(one, scope); }));
    trials.push_back(trial);
  }

  Sequence without(std::size_t first, std::size_t count) const {
    Sequence rest = *this;
    rest.trees.erase(rest.trees.begin() + first, rest.trees.begin() + first + count);
    rest.trials.erase(rest.trials.begin() + first, rest.trials.begin() + first + count);
    return rest;
  }
};

class Shrinker {
 public:
  Shrinker(Harness& harness, const KnownFindings& known, const Counterexample& whole,
           bool doubts_words = false)
      : harness_(harness),
        scope_(harness.scope()),
        known_(known),
        whole_(whole),
        wanted_(whole.diagnosis.signature),
        doubts_words_(doubts_words) {}

  Counterexample run() {
    Counterexample found = smallest();
    // The words may have led to another defect, whose file would not excuse this failure.
    if (!doubts_words_ && follows_words() && found.failure && !has_its_words(found.diagnosis))
      return Shrinker(harness_, known_, whole_, true).run();
    if (!ran_out_ || !found.failure) return found;
    if (found.trials.size() == 1 && found.runs_per_failure == 0 && harness_.stop() == Stop::no)
      found = cut_at_its_culprit(found).value_or(found);
    found.is_partly_shrunk = true;
    return found;
  }

 private:
  Counterexample smallest() {
    Sequence original;
    original.add(call_that_fails(), scope_);
    const bool hung = wanted_.kind == FailureKind::hang;
    bool alone = static_cast<bool>(fails_afresh(original));
    if (!hung && !(alone && fails_again(original))) {
      const Recurrence steadiness = steadiness_of(original.trials.back());
      if (steadiness.runs_per_failure > 0)
        return shrunk_flaky(original, steadiness.runs_per_failure);
      alone = steadiness.fails == Fails::always;
    }

    // A case that is merely slow may pass for a hang. The harness then learns its pace from the
    // full patience of `confirmed`, so a second attempt does better.
    for (int attempts = hung ? 2 : 1; attempts > 0; --attempts) {
      // Shrinking drops the claims, so a broken one stays as it was drawn.
      if (alone && wanted_.kind == FailureKind::claim) break;
      if (auto found = alone ? shrunk_alone(original) : shrunk_with_history(original))
        return *found;
    }
    if (auto found = confirmed(original)) return *found;
    return too_rare();
  }

  /// Edits follow the shapes of the last call, so a first call that fails is shrunk by itself.
  Trial call_that_fails() {
    const Trial& whole = whole_.trials.back();
    if (!whole.program.setup.resize) return whole;
    const Sequence first{{}, {first_call_of(whole)}};
    return fails_afresh(first) ? first.trials.back() : whole;
  }

  Counterexample too_rare() const {
    Counterexample found = whole_;
    found.failure.reset();
    // Whether the history brings it back is then unknown.
    found.runs_per_failure = ran_out_ && found.trials.size() > 1 ? 0 : most_repeats;
    return found;
  }

  bool has_time() {
    // A slow compiler needs time for some dozens of attempts, and more while they still succeed.
    const Clock::time_point now = Clock::now();
    const Seconds wanted =
        std::max<Seconds>(30 * harness_.slowest_step(), last_success_ - start_ + time_allowed / 2);
    const Seconds allowed =
        scope_.compiles ? std::clamp(wanted, time_allowed, 6 * time_allowed) : time_allowed;
    ran_out_ = ran_out_ || now - start_ > allowed || harness_.stop() != Stop::no;
    return !ran_out_;
  }

  Terms terms() const { return terms_for(wanted_.kind); }

  bool is_wanted(const Diagnosis& diagnosis) const {
    return diagnosis.signature == wanted_ && is_same_symptom(diagnosis, whole_.diagnosis) &&
           diagnosis.request_kind <= whole_.diagnosis.request_kind && !is_known(diagnosis);
  }

  /// A compiler refuses a program as a whole, and the step that takes the blame changes as others
  /// are dropped. So a message that tells its cause is followed, whichever step it comes from.
  bool follows_words() const { return scope_.compiles && names_its_cause(whole_.diagnosis); }

  bool has_its_words(const Diagnosis& diagnosis) const {
    return is_same_symptom(diagnosis, whole_.diagnosis) && !is_known(diagnosis);
  }

  /// A diagnosis takes several compilations, so it is spared until the words have misled.
  bool is_told_again(const Trial& trial, const Failure& failure) const {
    return follows_words() && has_its_words(diagnosis_of(trial, scope_.profile, failure)) &&
           (!doubts_words_ || has_its_words(diagnose(harness_, trial, scope_.profile, failure)));
  }

  bool is_known(Diagnosis diagnosis) const {
    diagnosis.fails_by_itself = whole_.diagnosis.fails_by_itself;
    return known_.excuse(diagnosis) != nullptr;
  }

  /// Looking closer could change the outcome, so a failure that may have an earlier cause is held
  /// only to its kind.
  bool seems_wanted(const Trial& trial, const Failure& failure) const {
    if (is_told_again(trial, failure)) return true;
    // What a compiler gets wrong early in a program may show in any way at its end.
    if (scope_.compiles && failure.signature.kind != wanted_.kind)
      return is_wanted(diagnose(harness_, trial, scope_.profile, failure));
    const Diagnosis diagnosis = diagnosis_of(trial, scope_.profile, failure);
    if (!scope_.compiles && role_of(trial.program.steps[failure.step].op) != Role::look &&
        !may_have_an_earlier_cause(trial, failure))
      return is_wanted(diagnosis);
    return failure.signature.kind == wanted_.kind && (scope_.compiles || !is_known(diagnosis));
  }

  Recurrence recurrence(const Sequence& sequence, const Tries& tries) {
    return recurrence_of(harness_, sequence.trials, scope_.profile, tries, [&](const Failure& one) {
      return seems_wanted(sequence.trials.back(), one);
    });
  }

  bool fails_afresh(const Sequence& sequence) {
    return static_cast<bool>(recurrence(sequence, {.terms = terms()}));
  }

  /// In the process that ran the attempts before it, which saves starting one for each.
  bool fails_here(const Sequence& sequence) {
    const Trial& trial = sequence.trials.back();
    const auto is_alike = [&](const Failure& other) { return other.signature == wanted_; };
    const auto failure = own_verdict(harness_, trial, scope_.profile, terms(), is_alike).failure;
    if (failure && is_on_other_shapes(trial, *failure)) return false;
    if (failure && is_told_again(trial, *failure)) return true;
    return failure && (scope_.compiles || failure->signature.kind == wanted_.kind) &&
           is_wanted(diagnose(harness_, trial, scope_.profile, *failure));
  }

  /// Whether a few more runs all fail. A crash costs a process each time.
  bool fails_again(const Sequence& sequence) {
    const Tries tries{.rounds = wanted_.kind == FailureKind::crash ? 2 : 4, .afresh = false};
    return recurrence_of(harness_, sequence.trials, scope_.profile, tries).fails == Fails::always;
  }

  /// Tells a failure that comes by chance from one that depends on what its process did before.
  Recurrence steadiness_of(const Trial& trial) {
    const Int runs = std::clamp<Int>(4'000'000 / (cells_touched(trial) + 1), 8, 400);
    return recurrence_of(harness_, {&trial, 1}, scope_.profile, {.rounds = 4, .runs = runs},
                         of_kind(wanted_.kind));
  }

  Counterexample counterexample(const Sequence& sequence, const Failure& failure,
                                Diagnosis diagnosis, std::string last_words) const {
    // Where state is in play, shrinking may have dropped the step that first took the blame.
    const auto blamed = [&](const Step& step) { return step.op.index() == wanted_.op; };
    if (!is_told_again(sequence.trials.back(), failure) &&
        std::ranges::any_of(sequence.trials.back().program.steps, blamed))
      diagnosis.signature = wanted_;
    // Shrinking may bring in a trait that the defect does not need, such as a reversed operand.
    std::erase_if(diagnosis.traits, [&](const std::string& trait) {
      return !whole_.diagnosis.traits.contains(trait);
    });
    diagnosis.fails_by_itself = whole_.diagnosis.fails_by_itself;
    Counterexample found{FailedCase(whole_), sequence.trials, failure};
    found.origin = whole_.origin;
    found.diagnosis = std::move(diagnosis);
    found.last_words = std::move(last_words);
    return found;
  }

  /// `sequence` as a replay would meet it, if it fails then.
  std::optional<Counterexample> confirmed(const Sequence& sequence) {
    const Recurrence again = recurrence(sequence, {});
    if (!again) return std::nullopt;
    const Failure& failure = again.verdict.failure.value();
    return counterexample(sequence, failure,
                          diagnose(harness_, sequence.trials.back(), scope_.profile, failure),
                          again.last_words);
  }

  /// With no time left, one attempt still drops all that follows the step at fault.
  std::optional<Counterexample> cut_at_its_culprit(const Counterexample& found) {
    const Trial& whole = found.trials.back();
    const std::size_t culprit = found.diagnosis.step;
    const Step& step = whole.program.steps[culprit];
    if (whole.forecasts[culprit].refusal || !makes_tensor(step.op)) return std::nullopt;
    if (scope_.compiles) return confirmed({{}, {with_outputs(whole, {step.out})}});
    Trial start = whole;
    start.program.steps.resize(culprit + 1);
    start.program.agreements.clear();
    start.forecasts.resize(culprit + 1);
    return confirmed({{}, {inspect_at_the_end(std::move(start))}});
  }

  /// Walks down the tree of case `k`. After a success it goes on from the same place in the next
  /// list of shrinks: the moves before that place have just failed, and seldom work now.
  void descend(Sequence& sequence, std::size_t k, auto still_fails) {
    std::unordered_set<std::size_t> tried;
    std::size_t place = 0;
    // Tries the shrinks from `first` to just before `last`, and takes the first that still fails.
    const auto step_down = [&](std::size_t first, std::size_t last) {
      const RequestKind request_kind = request_kind_of(sequence.trials[k]);
      auto shrinks = sequence.trees[k].shrinks();
      for (std::size_t n = 0; n < last && has_time(); ++n) {
        const auto tree = shrinks.next();
        if (!tree) break;
        if (n < first) continue;
        auto trial = admit(tree->value(), scope_);
        if (!trial || request_kind_of(*trial) > request_kind ||
            known_.avoids(*trial, scope_.profile) ||
            !tried.insert(std::hash<std::string>()(to_json({trial->program}, JsonStyle::readable)))
                 .second)
          continue;
        std::swap(sequence.trials[k], *trial);
        if (!still_fails(sequence)) {
          std::swap(sequence.trials[k], *trial);
          continue;
        }
        sequence.trees[k] = *tree;
        last_success_ = Clock::now();
        // Dropping steps shifts every later move forward, so start again after that.
        place = sequence.trials[k].forecasts.size() < trial->forecasts.size() ? 0 : n;
        return true;
      }
      return false;
    };
    while (step_down(place, SIZE_MAX) || (place > 0 && step_down(0, place))) {
    }
  }

  void descend_afresh(Sequence& sequence) {
    for (std::size_t k = sequence.trials.size(); k-- > 0;) {
      descend(sequence, k, [&](const Sequence& attempt) { return fails_afresh(attempt); });
    }
  }

  std::optional<Counterexample> shrunk_alone(const Sequence& original) {
    Sequence quick = original;
    descend(quick, 0, [&](const Sequence& attempt) { return fails_here(attempt); });
    const bool repeats = fails_here(quick);
    auto found = confirmed(quick);
    if ((repeats && found) || wanted_.kind == FailureKind::hang) return found;
    // The fault has state, which misled those attempts.
    Sequence careful = found ? quick : original;
    descend_afresh(careful);
    return confirmed(careful);
  }

  Counterexample shrunk_flaky(const Sequence& original, Int runs_per_failure) {
    const auto fails_within = [&](const Sequence& attempt, Int times) {
      return recurrence(attempt, {.runs = times * runs_per_failure, .afresh = false});
    };
    Sequence small = original;
    descend(small, 0, [&](const Sequence& attempt) { return fails_within(attempt, 10); });
    for (const Sequence& sequence : {small, original}) {
      const Recurrence again = fails_within(sequence, 50);
      if (!again) continue;
      const Trial& trial = sequence.trials.back();
      const Failure& failure = again.verdict.failure.value();
      Counterexample found = counterexample(
          sequence, failure, diagnosis_of(trial, scope_.profile, failure), again.last_words);
      // Fewer steps give the fault fewer chances.
      found.runs_per_failure = std::max(runs_per_failure, steadiness_of(trial).runs_per_failure);
      return found;
    }
    return too_rare();
  }

  std::optional<Counterexample> shrunk_with_history(const Sequence& original) {
    const auto after = [&](std::span<const Trial> earlier) {
      Sequence sequence;
      for (const Trial& trial : earlier) sequence.add(trial, scope_);
      sequence.add(original.trials.back(), scope_);
      return sequence;
    };
    const std::span history(whole_.trials.begin(), whole_.trials.end() - 1);
    Sequence sequence = after(original.trials);
    for (std::size_t count = 1; !fails_afresh(sequence); count *= 2) {
      if (count >= 2 * history.size() || !has_time()) return std::nullopt;
      sequence = after(history.last(std::min(count, history.size())));
    }
    for (std::size_t chunk = sequence.trials.size() / 2; chunk > 0; chunk /= 2) {
      for (std::size_t first = 0; first + chunk < sequence.trials.size() && has_time();) {
        Sequence rest = sequence.without(first, chunk);
        if (fails_afresh(rest)) {
          sequence = std::move(rest);
        } else {
          first += chunk;
        }
      }
    }
    descend_afresh(sequence);
    return confirmed(sequence);
  }

  Harness& harness_;
  const Scope& scope_;
  const KnownFindings& known_;
  const Counterexample& whole_;
  const Signature& wanted_;
  const bool doubts_words_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_success_ = start_;
  bool ran_out_ = false;
};

}  // namespace

Counterexample unshrunk(const Harness& harness, const Laws& laws, const FailedCase& failed) {
  Counterexample found{failed, {}};
  for (const CaseId id : failed.history) {
    if (!failed.fails_alone) found.trials.push_back(trial_of(harness, laws, id));
  }
  found.trials.push_back(trial_of(harness, laws, failed.id));
  return found;
}

Counterexample shrink(Harness& harness, const KnownFindings& known, const Counterexample& whole) {
  Counterexample best = whole;
  best.failure.reset();
  if (harness.stop() != Stop::no) return best;
  try {
    if (whole.trials.back().program.setup.is_huge) {
      best = at_its_threshold(harness, known, whole);
      return best.trials.back().program.setup.is_huge ? best : shrink(harness, known, best);
    }
    Counterexample found = best = Shrinker(harness, known, whole).run();
    if (!found.failure || found.runs_per_failure > 0 || harness.stop() != Stop::no) return found;
    try_other_setups(harness, found);
    return found;
  } catch (const std::runtime_error&) {
    return best;
  }
}

Counterexample in_plainest_terms(Harness& harness, const KnownFindings& known,
                                 Counterexample found) {
  if (!found.failure || found.trials.size() > 1 || found.runs_per_failure > 0 ||
      harness.stop() != Stop::no)
    return found;
  const auto alike = known.alike_when_respelt(harness, found.trials.back(), *found.failure);
  if (!alike) return found;
  const Profile& profile = harness.scope().profile;
  const Diagnosis& before = found.diagnosis;
  Diagnosis diagnosis = diagnose(harness, alike->first, profile, alike->second);
  if (known.excuse(diagnosis)) return found;
  // What the defect did not need before, it does not need now.
  std::erase_if(diagnosis.traits, [&](const std::string& trait) {
    return before.all_traits.contains(trait) && !before.traits.contains(trait);
  });
  Counterexample whole = counterexample_of({alike->first}, alike->second, diagnosis, found.origin);
  whole.id = found.id;
  Counterexample plainer = shrink(harness, known, whole);
  if (!plainer.failure || plainer.is_partly_shrunk) return found;
  if (before.signature.op != plainer.diagnosis.signature.op) {
    plainer.notes.push_back(fmt::format("It was met in a {}, which goes wrong in the same way.",
                                        name_of(blank_ops().at(before.signature.op))));
  }
  return plainer;
}

}  // namespace tensorlaws::detail
