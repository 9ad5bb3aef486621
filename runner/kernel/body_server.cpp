#include "runner/kernel/body_server.hpp"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "runner/isolation/serve.hpp"
#include "runner/kernel/elements.hpp"
#include "runner/model/cause.hpp"
#include "runner/support/settings.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Int most_tries = 200;
constexpr Int most_cuts = 16;
/// A twist is given up after so many draws that it does not fit.
constexpr Int tries_for_a_twist = 12;
/// An interpreter's steps: in most drawn cases, in a few, and in one that is settled.
constexpr Int usual_effort = 400, great_effort = 2'500, settled_effort = 6'000;

/// While it lives, `malloc` gives poison, so what a kernel leaves unwritten cannot be right twice.
class PoisonedHeap {
 public:
  explicit PoisonedHeap(const BodyRun& run) {
    // An allocation as large as a far tensor must stay untouched.
    if (!run.is_far()) mallopt(M_PERTURB, static_cast<int>(~poison_byte(run.is_second())));
  }
  PoisonedHeap(const PoisonedHeap&) = delete;
  PoisonedHeap& operator=(const PoisonedHeap&) = delete;
  ~PoisonedHeap() { mallopt(M_PERTURB, 0); }
};

const Journal::Sink* sink_for_a_sweep = nullptr;

/// It is made beforehand, since a signal handler may not allocate.
std::string line_for_a_sweep;

/// Reading all of a far tensor is no fault, but a copy of it would fill the memory.
void end_in_a_sweep() {
  if (sink_for_a_sweep == nullptr) return;
  (*sink_for_a_sweep)(line_for_a_sweep);
  _exit(0);
}

void watch_for_a_sweep(BodyRun& run) {
  static const std::string refusal =
      Journal::line_for({.outcome = KernelOutcome::refused,
                         .fault = {.message = "it goes through all of a far tensor"},
                         .spoils = true});
  line_for_a_sweep = refusal;
  run.on_fault = [](const KernelFault& fault) {
    line_for_a_sweep =
        Journal::line_for({.outcome = KernelOutcome::failed, .fault = fault, .spoils = true});
  };
  GuardedMemory::watch(end_in_a_sweep);
}

class CaseRun {
 public:
  CaseRun(const Body& body, KernelRequest request, Journal& journal)
      : body_(body), request_(std::move(request)), draw_(request_.draw), journal_(journal) {}

  KernelEnding ending() && {
    try {
      run_first();
      if (!ending_.ran_once) run_second();
    } catch (const KernelRefusal& refusal) {
      ending_.outcome = is_twisted_ ? KernelOutcome::refused : KernelOutcome::failed;
      ending_.fault = {FailureKind::wrong_refusal, "it threw an exception: " + refusal.message,
                       words_of(refusal.message)};
    } catch (const KernelFault& fault) {
      ending_.outcome = KernelOutcome::failed;
      ending_.fault = fault;
      ending_.spoils = fault.kind == FailureKind::crash;
    } catch (const Redraw& redraw) {
      end_as(KernelOutcome::skipped, "no draw fits: " + redraw.reason);
    } catch (const SkippedCase& skipped) {
      end_as(KernelOutcome::skipped, skipped.reason);
    } catch (const UsageError& mistake) {
      end_as(KernelOutcome::mistaken, mistake.what());
    }
    return std::move(ending_);
  }

 private:
  void end_as(KernelOutcome outcome, std::string message) {
    ending_.outcome = outcome;
    ending_.fault.message = std::move(message);
  }

  void run_body(BodyRun& run) {
    watch_for_a_sweep(run);
    const PoisonedHeap poisoned(run);
    body_.run(run);
  }

  /// A refusal leaves the models unfinished, and must not hide what the calls before it did wrong.
  /// So those run again, and must leave what they leave with no twist.
  void judge_the_calls_before_a_refusal(const KernelDraw& twisted, RunTerms terms) {
    const auto ends_there = [&](BodyRun& run) {
      try {
        run_body(run);
      } catch (const CallsAreOver&) {
        return true;
      } catch (...) {
        return false;
      }
      return false;
    };
    KernelDraw plain = twisted;
    plain.twists.clear();
    std::vector<CellBytes> given;
    std::vector<CellBytes> left;
    {
      BodyRun run(plain, body_.traits, terms, nullptr, nullptr);
      if (!ends_there(run)) return;
      left = run.judge(BodyRun::Ended::early);
      for (const DrawnTensor& tensor : run.tensors()) given.push_back(tensor.initial);
    }
    BodyRun run(twisted, body_.traits, terms, nullptr, nullptr);
    // A broadcast or a far pool changes what the kernel is given.
    if (!ends_there(run) || !std::ranges::equal(run.tensors(), given, {}, &DrawnTensor::initial))
      return;
    for (std::size_t k = 0; k < left.size(); ++k) run.tensors()[k].wanted = left[k];
    run.judge(BodyRun::Ended::by_returning);
  }

  /// Gives what it drew, in words.
  std::vector<std::string> run_once(const RunTerms& terms, KernelSizes* sizes, Journal* journal) {
    BodyRun run(draw_, body_.traits, terms, sizes, journal);
    try {
      run_body(run);
    } catch (const KernelRefusal&) {
      ending_.is_interpreted |= run.is_interpreted;
      is_twisted_ = !run.settled().twists.empty();
      run.judge(BodyRun::Ended::in_a_refusal);
      if (is_twisted_ && run.calls() > 1) {
        judge_the_calls_before_a_refusal(
            run.settled(), {terms.is_second, request_.max_cells, {}, settled_effort, run.calls()});
      }
      throw;
    } catch (...) {
      ending_.is_interpreted |= run.is_interpreted;
      run.judge(BodyRun::Ended::early);
      throw;
    }

    ending_.is_interpreted |= run.is_interpreted;
    run.judge(BodyRun::Ended::by_returning);
    ending_.judged_cells = ending_.judged_cells || run.has_judged_cells();
    std::vector<std::string> words = run.draws_in_words();
    if (journal) draw_ = run.settled();
    return words;
  }

  void run_first() {
    Dice dice(request_.dice.value_or(0));
    auto scale = KernelSizes::some_scale(dice, request_.mix);
    const Int effort = scale >= KernelSizes::Scale::large ? great_effort : usual_effort;
    for (Int tries = 1, cuts = 0;; ++tries) {
      KernelSizes sizes(dice.bits(), scale, request_.sizes, cuts);
      // A body's own constants may need more room than its extents suggest.
      const Int room = request_.dice && cuts < 3 ? sizes.room() : request_.max_cells;
      // Large cases take turns at the two runs, since both would double their time.
      ending_.ran_once = request_.dice && scale >= KernelSizes::Scale::large && cuts == 0;
      RunTerms terms{.is_second = ending_.ran_once && draw_.seed % 2 == 0,
                     .room = std::min(room, request_.max_cells),
                     .effort = request_.dice && cuts < 8 ? effort : settled_effort};
      // An odd stride on an axis of extent 1 fools a test for contiguity.
      if (request_.dice && tries < tries_for_a_twist)
        terms.twists_move_cells = draw_.seed % 5 != 0 || draw_.twists.size() > 1;
      try {
        first_draws_ = run_once(terms, request_.dice ? &sizes : nullptr, &journal_);
        return;
      } catch (const Redraw& redraw) {
        using enum Redraw::Because;
        if (redraw.because == twist_does_not_fit && !draw_.twists.empty()) {
          draw_.twists.clear();
        } else if (!request_.dice || tries == most_tries || cuts == most_cuts) {
          throw;
        } else if (redraw.because == too_large) {
          ++cuts;
        } else if (tries % 6 == 0) {
          scale = KernelSizes::some_scale(dice, KernelSizes::Mix::full);
          cuts = 0;
        }
      }
      journal_.start_again();
    }
  }

  std::vector<std::string> draws_of_another_run(bool is_second) {
    try {
      return run_once({is_second, request_.max_cells, {}, settled_effort}, nullptr, nullptr);
    } catch (const Redraw& redraw) {
      return {"nothing, since " + redraw.reason};
    }
  }

  void run_second() {
    if (draws_of_another_run(true) == first_draws_) return;
    // A body's draws may depend on the cells, which differed.
    const std::vector<std::string> again = draws_of_another_run(false);
    const auto [first, other] = std::ranges::mismatch(first_draws_, again);
    if (first == first_draws_.end() && other == again.end()) return;
    throw UsageError(fmt::format(
        "the body draws differently from the same choices: first {}, and then {}. Take every "
        "random choice from k",
        first == first_draws_.end() ? "no more" : *first,
        other == again.end() ? "no more" : *other));
  }

  const Body& body_;
  KernelRequest request_;
  KernelDraw draw_;
  Journal& journal_;
  std::vector<std::string> first_draws_;
  bool is_twisted_ = false;
  KernelEnding ending_;
};

void run_batch(const Body& body, std::string_view requests, const Journal::Sink& sink,
               const std::function<void()>& after_each) {
  Journal journal(sink);
  for (std::size_t end = 0; (end = requests.find('\n')) != std::string_view::npos;) {
    const KernelEnding ending =
        CaseRun(body, to_kernel_request(requests.substr(0, end)), journal).ending();
    requests.remove_prefix(end + 1);
    journal.end(ending);
    after_each();
    if (ending.outcome == KernelOutcome::failed || ending.outcome == KernelOutcome::mistaken)
      return;
  }
}

}  // namespace

std::string run_batch_here(const Body& body, std::string_view requests) {
  std::string text;
  run_batch(body, requests, [&](std::string_view line) { text += line; }, [] {});
  return text;
}

void serve_body(const Body& body, Language language) {
  serve_batches({.language = language}, [&](const ServedBatch& batch) {
    const Journal::Sink sink = [&](std::string_view line) {
      batch.append(std::as_bytes(std::span(line)));
      // Each line shows that the case is not hung, if it takes many draws.
      ++batch.header.progress.step;
    };
    sink_for_a_sweep = &sink;
    run_batch(body, wire::text_of(batch.words), sink, [&] { ++batch.header.cases_done; });
    sink_for_a_sweep = nullptr;
  });
}

}  // namespace tensorlaws::detail
