#include "runner/search/shrink.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "runner/cases/case_file.hpp"

namespace tensorlaws::detail {
namespace {

using Clock = std::chrono::steady_clock;
using Tree = rc::Shrinkable<Program>;

constexpr Seconds time_allowed{20};

/// Cases that run one after another in one process, each with the tree of its shrinks.
struct Sequence {
  std::vector<Tree> trees;
  std::vector<Trial> trials;

  void add(const Tree& tree, const Scope& scope) {
    trees.push_back(tree);
    trials.push_back(admit(tree.value(), scope).value());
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
  Shrinker(Harness& harness, const Laws& laws, const Sighting& sighting)
      : harness_(harness), scope_(harness.scope()), laws_(laws), sighting_(sighting) {}

  Counterexample run() {
    Sequence original;
    add(original, sighting_.id);
    const FailureKind kind = sighting_.signature.kind;
    if (kind == FailureKind::hang) harness_.expect_hang(original.trials.back(), sighting_.step);

    // Shrinking drops the claims, so a broken one stays as it was drawn.
    std::optional<Sequence> best = original;
    if (!fails_afresh(original)) {
      best = with_history(original);
    } else if (kind != FailureKind::claim) {
      best = shrunk_alone(original);
    }

    // Under the full deadline, since a case that is merely slow may have passed for a hang.
    harness_.forget_hangs();
    for (const Sequence& sequence : {best.value_or(original), original}) {
      if (auto failure = fails_afresh(sequence)) {
        Counterexample found{sighting_, sequence.trials, failure, harness_.last_words()};
        // Where state is in play, shrinking may have dropped the step that first took the blame.
        const auto blamed = [&](const Step& step) {
          return step.op.index() == sighting_.signature.op;
        };
        if (std::ranges::none_of(sequence.trials.back().program.steps, blamed))
          found.sighting.signature = failure->signature;
        return found;
      }
    }
    return {sighting_, original.trials, std::nullopt, {}};
  }

 private:
  bool has_time() const { return Clock::now() - start_ < time_allowed; }

  void add(Sequence& sequence, CaseId id) const {
    const Law& law = laws_[id.law];
    sequence.add(case_of(law, law.programs(scope_), harness_.settings().seed, id.index), scope_);
  }

  /// With state in play, looking closer changes the outcome, so only the kind is held to.
  std::optional<Failure> fails_afresh(const Sequence& sequence) {
    harness_.restart();
    std::vector<Verdict> verdicts = harness_.run(sequence.trials, scope_.profile);
    auto& failure = verdicts.back().failure;
    if (verdicts.size() < sequence.trials.size() || !failure) return std::nullopt;
    const Signature& wanted = sighting_.signature;
    const bool looks =
        role_of(sequence.trials.back().program.steps[failure->step].op) == Role::look;
    const bool same = looks ? failure->signature.kind == wanted.kind : failure->signature == wanted;
    return same ? std::move(failure) : std::nullopt;
  }

  /// In the process that ran the attempts before it, which saves starting one for each.
  bool fails_here(const Sequence& sequence) {
    const Trial& trial = sequence.trials.back();
    const auto failure = harness_.run(trial, scope_.profile).failure;
    return failure && failure->signature.kind == sighting_.signature.kind &&
           harness_.diagnose(trial, scope_.profile, *failure) == sighting_.signature;
  }

  /// Walks down the tree of case `k`. After a success it goes on from the same place in the next
  /// list of shrinks: the moves before that place have just failed, and seldom work now.
  void descend(Sequence& sequence, std::size_t k, auto still_fails) {
    std::unordered_set<std::string> tried;
    std::size_t place = 0;
    for (bool progressed = true; progressed;) {
      std::vector<Tree> shrinks;
      auto list = sequence.trees[k].shrinks();
      while (auto next = list.next()) shrinks.push_back(std::move(*next));
      progressed = false;
      for (std::size_t n = 0; n < shrinks.size() && !progressed && has_time(); ++n) {
        const Tree& tree = shrinks[(place + n) % shrinks.size()];
        auto trial = admit(tree.value(), scope_);
        if (!trial || !tried.insert(to_json({trial->program}, JsonStyle::readable)).second)
          continue;
        std::swap(sequence.trials[k], *trial);
        progressed = static_cast<bool>(still_fails(sequence));
        if (!progressed) {
          std::swap(sequence.trials[k], *trial);
          continue;
        }
        sequence.trees[k] = tree;
        // Dropping steps shifts every later move forward, so start again after that.
        const bool shorter = sequence.trials[k].forecasts.size() < trial->forecasts.size();
        place = shorter ? 0 : (place + n) % shrinks.size();
      }
    }
  }

  void descend_afresh(Sequence& sequence) {
    for (std::size_t k = sequence.trials.size(); k-- > 0;) {
      descend(sequence, k, [&](const Sequence& attempt) { return fails_afresh(attempt); });
    }
  }

  Sequence shrunk_alone(const Sequence& original) {
    Sequence quick = original;
    descend(quick, 0, [&](const Sequence& attempt) { return fails_here(attempt); });
    const bool repeats = fails_here(quick);
    const bool stands_alone = fails_afresh(quick).has_value();
    if (repeats && stands_alone) return quick;
    // The fault has state, which misled those attempts.
    Sequence careful = stands_alone ? quick : original;
    descend_afresh(careful);
    return careful;
  }

  std::optional<Sequence> with_history(const Sequence& original) {
    const auto after = [&](std::span<const CaseId> earlier) {
      Sequence sequence;
      for (const CaseId id : earlier) add(sequence, id);
      sequence.add(original.trees.back(), scope_);
      return sequence;
    };
    const std::span history(sighting_.history);
    Sequence sequence = after({&sighting_.id, 1});
    for (std::size_t count = 1; !fails_afresh(sequence); count *= 2) {
      if (count >= 2 * history.size()) return std::nullopt;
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
    return sequence;
  }

  Harness& harness_;
  const Scope& scope_;
  const Laws& laws_;
  const Sighting& sighting_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace

Counterexample shrink(Harness& harness, const Laws& laws, const Sighting& sighting) {
  return Shrinker(harness, laws, sighting).run();
}

}  // namespace tensorlaws::detail
