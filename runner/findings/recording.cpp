#include "runner/findings/recording.hpp"

#include <algorithm>
#include <chrono>
#include <map>

#include <tensorlaws/reference/steps.hpp>

#include "runner/findings/survey.hpp"
#include "runner/findings/symptom.hpp"
#include "runner/isolation/diagnosis.hpp"
#include "runner/model/cause.hpp"
#include "runner/model/oracle.hpp"

namespace tensorlaws::detail {
namespace {

/// Every later run replays the cases that a finding keeps.
constexpr std::size_t most_kept = 48;
constexpr std::size_t longest_kept_text = 1200;

/// Stray memory is most often zero, so a defect that reads it can give zeros rightly.
bool may_pass_by_luck(const Trial& trial, const Profile& profile) {
  const auto is_zero = [](std::uint8_t byte) { return byte == 0; };
  return std::ranges::any_of(Oracle(trial, profile).trace(0), [&](const Observation& right) {
    return right.cells && !right.cells->empty() && std::ranges::all_of(*right.cells, is_zero);
  });
}

class Recorder {
 public:
  Recorder(Harness& harness, Counterexample& found)
      : harness_(harness), profile_(harness.scope().profile), found_(found) {
    for (const Trial& trial : found.trials) cases_.push_back({trial.program, profile_});
    cases_.back().failure = SavedFailure{.kinds = {}, .repeats = repeats_for(found)};
  }

  std::vector<Probe> run(const Laws& laws, const KnownFindings& known,
                         std::span<const FailedCase> seen) {
    const auto start = std::chrono::steady_clock::now();
    harness_.restart();
    show();
    if (symptoms_.empty()) return {};
    own_ = symptoms_.front().diagnosis;
    // A subject that is slow to start, or to compile, needs longer. So does one that keeps dying.
    const Seconds one_run = std::chrono::steady_clock::now() - start;
    const Seconds time =
        (own_.is_fatal ? 2 : 1) * std::clamp<Seconds>(8 * one_run, Seconds(6), Seconds(20));
    own_.traits = found_.diagnosis.traits;
    std::erase_if(own_.traits,
                  [&](const std::string& one) { return !has_all(own_.all_traits, {one}); });
    if (found_.is_partly_shrunk) std::erase_if(own_.traits, is_a_size);
    // Many steps lead to the same message, and a slow subject has no time to try them.
    if (names_its_cause(own_)) {
      std::erase_if(own_.traits, [&](const std::string& trait) {
        return trait.starts_with("after ") || (found_.is_partly_shrunk && !is_of_the_setup(trait));
      });
    }
    Counterexample replayed = found_;
    replayed.diagnosis = own_;
    replayed.trials = symptoms_.front().trials;
    survey_ = survey_of(harness_, laws, known, replayed, time);
    if (harness_.stop() != Stop::no) return {};

    SavedFailure saved{.kinds = {own_.signature.kind}, .traits = trigger(seen)};
    std::vector<Program> worked = kept_cases(KnownFinding("", saved, own_));
    // The kept cases leave other bytes in stray memory than a fresh process has.
    if (cases_.size() == 1 && !own_.is_fatal) show();
    harness_.restart();
    show();
    found_.record = agreed_by(symptoms_);
    found_.record->traits = saved.traits;
    // Without its words, nothing would tell the defect in another operation.
    if (found_.record->says.empty() && !survey_.blames_the_operand)
      found_.record->traits.value().erase(any_operation);
    if (needs_earlier_requests(saved.traits.value()))
      found_.record->traits.value().insert(earlier_requests);
    found_.record->worked = std::move(worked);
    if (found_.runs_per_failure > 0) found_.record->gave.clear();
    found_.diagnosis.signature = own_.signature;
    found_.diagnosis.all_traits = own_.all_traits;
    found_.diagnosis.message = own_.message;
    found_.diagnosis.is_fatal = own_.is_fatal;
    return strays();
  }

 private:
  void show() {
    const Terms terms = terms_for(found_.diagnosis.signature.kind);
    Symptom symptom = symptom_of(harness_, cases_, terms);
    if (symptom.verdict.failure) symptoms_.push_back(std::move(symptom));
  }

  bool needs_earlier_requests(const Traits& traits) {
    if (found_.runs_per_failure > 0) return false;
    if (cases_.size() > 1) return true;
    const Trial& trial = symptoms_.front().trials.back();
    const auto is_like_it = [&](const Step& step) { return step.op.index() == own_.signature.op; };
    return !harness_.scope().compiles && std::ranges::none_of(traits, is_of_the_operand) &&
           std::ranges::count_if(trial.program.steps, is_like_it) > 1 &&
           !fails_by_itself(harness_, trial, own_);
  }

  Traits trigger(std::span<const FailedCase> seen) const {
    std::vector<Sample> samples{{own_.all_traits, Source::run, true}};
    bool is_anywhere = survey_.blames_the_operand;
    const auto add_failure = [&](const Diagnosis& one, Source source) {
      if (!survey_.is_alike(own_, one)) return;
      samples.push_back({one.all_traits, source, true});
      is_anywhere |= one.signature.op != own_.signature.op;
    };
    for (const FailedCase& failed : seen) add_failure(failed.diagnosis, Source::run);
    for (const Probe& probe : survey_.probes) {
      if (probe.failure) {
        add_failure(*probe.failure, probe.source);
        continue;
      }
      for (const std::size_t k : steps_like_its_own(probe.trial))
        samples.push_back({all_traits_of(probe.trial, k, profile_), probe.source, false});
    }
    // A message that tells its cause is a surer sign than any trait.
    const bool is_told = names_its_cause(own_);
    const std::vector<OptionList>& options = harness_.declaration().setups.options;
    Traits plainest{trait_of(Dtype::f32)};
    for (const OptionList& option : options) plainest.insert(trait_of(option.choices.front()));
    Traits traits = generalised(own_.traits, samples, is_told, plainest);
    for (const OptionList& option : options) {
      std::erase_if(traits, [&](const std::string& trait) {
        const auto is_listed = [&](const Choice& one) { return has_all({trait_of(one)}, {trait}); };
        return std::ranges::all_of(option.choices, is_listed);
      });
    }
    // Most changes to an empty case, or to what a compiler folds, undo the defect by the way. Their
    // passing then says little about the trait that they lack.
    const auto is_fragile = [&](const std::string& trait) {
      return trait.starts_with("empty ") || (harness_.scope().compiles && !is_of_the_setup(trait));
    };
    if (!is_told && std::ranges::none_of(traits, is_fragile))
      traits = narrowed(std::move(traits), samples);
    if (is_anywhere && (!traits.empty() || !words_of(own_.message).empty()))
      traits.insert(any_operation);
    return traits;
  }

  std::vector<std::size_t> steps_like_its_own(const Trial& trial) const {
    std::vector<std::size_t> steps;
    for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
      const int code = static_cast<int>(trial.forecasts[k].refusal.value_or(Error{}));
      const Op& op = trial.program.steps[k].op;
      const bool takes_an_operand = role_of(op) == Role::layout || role_of(op) == Role::change;
      if ((op.index() == own_.signature.op || (survey_.blames_the_operand && takes_an_operand)) &&
          code == own_.signature.refusal_code)
        steps.push_back(k);
    }
    return steps;
  }

  struct Candidate {
    Program program;
    Traits traits;
    std::size_t length;
  };

  /// The passing probes that `finding` would excuse, and that are small enough to keep.
  std::vector<Candidate> candidates_to_keep(const KnownFinding& finding) const {
    std::vector<Candidate> candidates;
    const auto is_large = [](const Forecast& one) {
      return cell_count(one.dims) > most_worked_cells / 4;
    };
    for (const Probe& probe : survey_.probes) {
      const Trial& trial = probe.trial;
      if (probe.failure || trial.forecasts.size() > most_worked ||
          std::ranges::any_of(trial.forecasts, is_large) || !finding.is_met_by(trial, profile_))
        continue;
      Candidate one{trial.program, {}, 0};
      // A replay looks at every tensor in the end.
      std::vector<Step>& steps = one.program.steps;
      while (one.program.setup.calls == 0 && std::holds_alternative<op::Inspect>(steps.back().op))
        steps.pop_back();
      one.length = to_json(one.program).size();
      if (one.length > longest_kept_text) continue;
      for (const std::size_t k : steps_like_its_own(trial)) {
        const Traits traits = all_traits_of(trial, k, profile_);
        // A fault seldom shows in an empty tensor, whatever else the request has.
        const std::string mark = traits.contains("result cells past 4") ? "" : "tiny, ";
        one.traits.emplace(name_of(trial.program.steps[k].op));
        for (const std::string& trait : traits) one.traits.insert(mark + trait);
      }
      candidates.push_back(std::move(one));
    }
    return candidates;
  }

  /// As unlike each other as can be. They are run once more, as a later run will send them.
  std::vector<Program> kept_cases(const KnownFinding& finding) {
    std::vector<Candidate> candidates = candidates_to_keep(finding);
    const std::size_t most =
        !harness_.scope().compiles
            ? most_kept
            : std::clamp<std::size_t>(survey_.probes.size() / 16, 4, most_kept / 2);
    std::map<std::string, double> times_kept;
    const auto novelty = [&](const Candidate& one) {
      double sum = 0;
      for (const std::string& trait : one.traits) {
        const double times = 1 + times_kept[trait];
        sum += (trait.starts_with("tiny, ") ? 0.25 : 1) / (times * times);
      }
      return sum / static_cast<double>(longest_kept_text + one.length);
    };
    std::vector<Program> kept;
    harness_.restart();
    while (!candidates.empty() && kept.size() < most) {
      std::vector<double> scores;
      for (const Candidate& one : candidates) scores.push_back(novelty(one));
      const auto best = candidates.begin() + (std::ranges::max_element(scores) - scores.begin());
      Candidate chosen = std::move(*best);
      candidates.erase(best);
      const auto trial = trial_to_replay(harness_, chosen.program);
      if (!trial) continue;
      if (own_.signature.kind == FailureKind::cells && may_pass_by_luck(*trial, profile_)) continue;
      const Verdict verdict = harness_.run(*trial, profile_);
      // One that passes only at times is no witness, and more of them may follow.
      if (verdict.failure && candidates.size() > most) candidates.resize(candidates.size() / 2);
      if (verdict.failure || verdict.skipped) continue;
      for (const std::string& trait : chosen.traits) ++times_kept[trait];
      kept.push_back(std::move(chosen.program));
    }
    return kept;
  }

  std::vector<Probe> strays() {
    std::erase_if(survey_.probes, [&](const Probe& probe) {
      return !probe.failure || (probe.failure->signature.op != own_.signature.op &&
                                !survey_.is_alike(own_, *probe.failure));
    });
    return std::move(survey_.probes);
  }

  Harness& harness_;
  const Profile& profile_;
  Counterexample& found_;
  std::vector<Case> cases_;
  std::vector<Symptom> symptoms_;
  /// As a replay sees it, with the traits that shrinking found it to need.
  Diagnosis own_;
  Survey survey_;
};

/// There is no time to survey a huge failure, so it answers for its operation from its size on.
SavedFailure record_of_huge(const Diagnosis& own) {
  SavedFailure saved{.kinds = {own.signature.kind},
                     .op = own.signature.op,
                     .traits = own.traits,
                     .says = words_of(own.message),
                     .worked = std::vector<Program>()};
  if (names_its_cause(own)) saved.traits->insert(any_operation);
  return saved;
}

}  // namespace

std::vector<Probe> record_finding(Harness& harness, const Laws& laws, const KnownFindings& known,
                                  std::span<const FailedCase> seen, Counterexample& found) {
  if (!found.failure || found.failure->signature.kind == FailureKind::claim ||
      harness.stop() != Stop::no)
    return {};
  if (found.trials.back().program.setup.is_huge) {
    found.record = record_of_huge(found.diagnosis);
    return {};
  }
  try {
    return Recorder(harness, found).run(laws, known, seen);
  } catch (const std::runtime_error&) {
    // The subject can no longer be run, and the case is saved all the same.
    return {};
  }
}

}  // namespace tensorlaws::detail
