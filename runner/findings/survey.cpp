#include "runner/findings/survey.hpp"

#include <algorithm>
#include <chrono>
#include <unordered_set>

#include <tensorlaws/reference/steps.hpp>

#include "generators/shrink/nearby_program.hpp"
#include "generators/shrink/smaller_programs.hpp"
#include "runner/isolation/diagnosis.hpp"
#include "runner/model/cause.hpp"
#include "runner/search/script.hpp"

namespace tensorlaws::detail {
namespace {

/// Of each source.
constexpr Int most_probes = 1200;
/// Each costs a process.
constexpr Int most_fatal_probes = 80;
constexpr Int most_if_slow_to_start = 20;
constexpr std::size_t most_smaller_probes = 60;
constexpr std::size_t most_steps_to_change = 12;

bool has_traits_of(const Diagnosis& own, const Diagnosis& other) {
  return std::ranges::all_of(own.traits, [&](const std::string& trait) {
    return is_a_size(trait) || has_all(other.all_traits, {trait});
  });
}

class Surveyor {
 public:
  Surveyor(Harness& harness, const Laws& laws, const KnownFindings& known,
           const Counterexample& found)
      : harness_(harness),
        known_(known),
        own_(found.diagnosis),
        request_kind_(std::max(request_kind_of(found.trials.back()), RequestKind::edge)),
        scope_(scope_of(harness.declaration(), 0)) {
    Int cells = 0;
    for (const Forecast& forecast : found.trials.back().forecasts)
      cells = std::max(cells,
                       std::min(cell_count(forecast.dims), harness.settings().max_replayed_cells));
    scope_.max_cells = std::max(std::min<Int>(harness.scope().max_cells, 2048), 4 * cells);
    scope_.everyday = harness.scope().everyday;
    parents_.emplace_back(found.trials.back().program, own_.step);
    const bool is_invalid = own_.signature.refusal_code != 0;
    for (const Law& law : laws) {
      const bool is_about_it = law.operations[own_.signature.op];
      if (law.is_huge() || law.obstacle(scope_) || law.is_about_refusals != is_invalid ||
          !(is_about_it || law.operations.none()))
        continue;
      for (int share = is_about_it ? 4 : 1; share > 0; --share) laws_.push_back(&law);
    }
  }

  Survey run(Seconds time) {
    const auto start = std::chrono::steady_clock::now();
    const auto goes_on = [&] {
      return std::chrono::steady_clock::now() - start < time && harness_.stop() == Stop::no &&
             deaths_ <
                 (harness_.declaration().slow_to_start ? most_if_slow_to_start : most_fatal_probes);
    };
    // A slow subject has time for few cases, and learns most from those nearby.
    try_other_operations(goes_on);
    if (own_.is_fatal && !scope_.compiles) try_smaller_programs(goes_on);
    const Int batch = scope_.compiles ? 1 : own_.is_fatal ? 4 : 20;
    for (Int first = 0; first < most_probes && goes_on(); first += batch) {
      std::vector<Probe> probes;
      for (Int k = first; k < first + batch; ++k) {
        add_nearby(k, probes);
        if (!scope_.compiles || k % 3 == 0) add_drawn(k, probes);
      }
      send_all(probes, goes_on);
    }
    return std::move(survey_);
  }

 private:
  /// They show what sizes a crash needs, and cost no process, since the case is shrunk.
  void try_smaller_programs(const auto& goes_on) {
    std::vector<Probe> probes;
    auto smaller = smaller_programs(parents_.front().first, scope_);
    for (auto one = smaller.next(); one && probes.size() < most_smaller_probes;
         one = smaller.next())
      offer(std::move(*one), Source::nearby, probes);
    send_all(probes, goes_on);
  }

  void send_all(std::span<Probe> rest, const auto& goes_on) {
    while (!rest.empty() && goes_on())
      rest = rest.subspan(send(scope_.compiles ? rest.first(1) : rest));
  }

  void try_other_operations(const auto& goes_on) {
    constexpr std::size_t enough_others = 2;
    const bool is_suspect = std::ranges::any_of(own_.traits, is_of_the_operand);
    if (own_.signature.refusal_code != 0 || !(is_suspect || names_its_cause(own_))) return;
    const auto [program, step] = parents_.front();
    std::vector<Probe> probes;
    for (std::uint64_t seed = 0; seed < (scope_.compiles ? 16 : 80); ++seed)
      offer(with_another_operation(program, step, scope_, seed), Source::nearby, probes);
    send_all(probes, goes_on);
    if (!is_suspect) return;

    OpSet others;
    for (const Probe& probe : survey_.probes) {
      if (!probe.failure || !is_same_symptom(own_, *probe.failure, true) ||
          !fails_on_its_operand_alone(probe))
        continue;
      others.set(probe.failure->signature.op);
    }
    others.reset(own_.signature.op);
    survey_.blames_the_operand = others.count() >= enough_others;
  }

  /// Or else that operation has a defect of its own.
  bool fails_on_its_operand_alone(const Probe& probe) {
    const auto is_earlier = [&](std::size_t k) { return k < probe.failure.value().step; };
    const auto trial = bypassing(probe.trial, is_earlier, scope_);
    return trial && !harness_.run(*trial, scope_.profile, {.is_brief = true}).failure;
  }

  bool offer(Program program, Source source, std::vector<Probe>& probes) {
    if (program.steps.empty()) return false;
    program.agreements.clear();
    for (Step& step : program.steps) step.expect.reset();
    auto trial = admit(std::move(program), scope_);
    if (!trial || known_.avoids(*trial, scope_.profile) ||
        (source == Source::nearby && request_kind_of(*trial) > request_kind_) ||
        !offered_.insert(std::hash<std::string>()(to_json(trial->program))).second)
      return false;
    probes.push_back({std::move(*trial), source});
    return true;
  }

  void add_nearby(Int number, std::vector<Probe>& probes) {
    const bool may_be_elsewhere = names_its_cause(own_) || survey_.blames_the_operand;
    const auto change =
        may_be_elsewhere && number % 4 == 1 ? with_another_operation : nearby_program;
    for (int attempt = 0; attempt < 8; ++attempt) {
      const std::uint64_t seed = scramble(++changes_);
      const auto& [parent, step] = parents_[seed % 4 == 0 ? 0 : scramble(seed) % parents_.size()];
      if (offer(change(parent, step, scope_, seed), Source::nearby, probes)) return;
    }
  }

  void add_drawn(Int number, std::vector<Probe>& probes) {
    const auto is_at_fault = [&](const Step& step) { return step.op.index() == own_.signature.op; };
    for (int attempt = 0; attempt < 4 && !laws_.empty(); ++attempt) {
      const Law& law = *laws_[scramble(++draws_) % laws_.size()];
      try {
        // Half are of the sizes that a run starts with, which are small enough to keep.
        const Int size = number % 2 == 0 ? number % 40 : rc::kNominalSize;
        Program program = case_of(law, scope_, scramble(draws_), size).program;
        if ((survey_.blames_the_operand || std::ranges::any_of(program.steps, is_at_fault)) &&
            offer(std::move(program), Source::drawn, probes))
          return;
      } catch (const OutsideScope&) {
        continue;
      }
    }
  }

  /// Gives how many of the first probes are done with.
  std::size_t send(std::span<Probe> probes) {
    std::vector<Trial> trials;
    for (const Probe& probe : probes) trials.push_back(probe.trial);
    const std::vector<Verdict> verdicts = harness_.run(trials, scope_.profile, {.is_brief = true});
    for (std::size_t k = 0; k < verdicts.size(); ++k) {
      Probe& probe = probes[k];
      if (verdicts[k].skipped) continue;
      if (const auto& failure = verdicts[k].failure) {
        probe.failure = diagnose(harness_, probe.trial, scope_.profile, *failure);
        deaths_ += probe.failure->is_fatal ? 1 : 0;
        if (!is_same_symptom(own_, *probe.failure, true) &&
            may_be_aftermath(probe.trial, *failure)) {
          harness_.restart();
          survey_.probes.push_back(std::move(probe));
          return k + 1;
        }
        if (known_.excuse(*probe.failure)) continue;
        if (survey_.is_alike(own_, *probe.failure) && has_traits_of(own_, *probe.failure) &&
            probe.trial.forecasts.size() <= most_steps_to_change)
          parents_.emplace_back(probe.trial.program, probe.failure->step);
      }
      survey_.probes.push_back(std::move(probe));
    }
    return verdicts.size();
  }

  Harness& harness_;
  const KnownFindings& known_;
  const Diagnosis& own_;
  RequestKind request_kind_;
  Scope scope_;
  std::vector<const Law*> laws_;
  /// The failing programs that are changed, each with its step at fault.
  std::vector<std::pair<Program, std::size_t>> parents_;
  std::unordered_set<std::size_t> offered_;
  std::uint64_t changes_ = 0;
  std::uint64_t draws_ = 0;
  Int deaths_ = 0;
  Survey survey_;
};

}  // namespace

bool Survey::is_alike(const Diagnosis& own, const Diagnosis& other) const {
  // What kills on one request may only spoil the cells of the next.
  const bool is_stray = own.is_fatal && other.signature.op == own.signature.op &&
                        other.signature.refusal_code == own.signature.refusal_code &&
                        !own.traits.empty() && has_traits_of(own, other);
  return is_same_symptom(own, other) || is_stray ||
         (blames_the_operand && is_same_symptom(own, other, true) && has_traits_of(own, other));
}

Survey survey_of(Harness& harness, const Laws& laws, const KnownFindings& known,
                 const Counterexample& found, Seconds time) {
  return Surveyor(harness, laws, known, found).run(time);
}

}  // namespace tensorlaws::detail
