#include "runner/kernel/attempts.hpp"

#include <fmt/format.h>

#include "runner/kernel/case_words.hpp"
#include "runner/model/cause.hpp"

namespace tensorlaws::detail {
namespace {

Attempt without_mistake(Attempt attempt) {
  if (attempt.outcome != KernelOutcome::mistaken) return attempt;
  throw UsageError(fmt::format("a mistake in the test: {}\n  With:  {}", attempt.fault.message,
                               choices_in_words(attempt)));
}

void end_in(Attempt& attempt, const Child::Death& death) {
  attempt.outcome = KernelOutcome::failed;
  const bool hung = death.cause == Child::Death::Cause::hang;
  attempt.fault = {hung ? FailureKind::hang : FailureKind::crash, death.how, words_of(death.how)};
  attempt.spoils = true;
}

}  // namespace

std::vector<Attempt> Attempts::outcomes_of(std::span<const KernelRequest> requests, Terms terms) {
  if (std::exchange(process_, harness_.process()) != harness_.process()) history_.clear();
  std::string lines;
  for (const KernelRequest& request : requests) lines += line_for(request);
  Child::Reply reply = harness_.run_lines(lines, terms);

  std::vector<Attempt> attempts;
  std::string_view journal = reply.lines;
  for (const KernelRequest& request : requests) {
    Attempt next;
    bool has_ended = false;
    try {
      has_ended = take_attempt(journal, request, next);
    } catch (const std::exception&) {
      reply.death = {Child::Death::Cause::crash, 0, "it corrupted its own results"};
    }
    if (!has_ended && !reply.death) break;
    if (!has_ended) end_in(next, *reply.death);
    history_.push_back(next.draw);
    const Attempt& last = attempts.emplace_back(std::move(next));
    if (last.spoils || last.failed()) break;
  }
  if (attempts.empty()) return attempts;
  // A thread of the kernel's may kill the process after its case has ended.
  if (reply.death && !attempts.back().spoils) end_in(attempts.back(), *reply.death);
  attempts.back().last_words = harness_.last_words();
  if (attempts.back().spoils) harness_.restart();
  return attempts;
}

std::vector<Attempt> Attempts::run(std::span<const KernelRequest> requests, Terms terms) {
  std::vector<Attempt> attempts = outcomes_of(requests, terms);
  if (!attempts.empty()) attempts.back() = without_mistake(std::move(attempts.back()));
  return attempts;
}

Attempt Attempts::outcome_of(const KernelDraw& draw, Int max_cells, Terms terms) {
  const KernelRequest request{.draw = draw, .max_cells = max_cells};
  return std::move(outcomes_of({&request, 1}, terms).at(0));
}

Attempt Attempts::run(const KernelDraw& draw, Terms terms) {
  return without_mistake(outcome_of(draw, harness_.settings().max_replayed_cells, terms));
}

Attempt Attempts::guess(const KernelDraw& draw, Terms terms) {
  Attempt attempt = outcome_of(draw, harness_.settings().max_replayed_cells, terms);
  if (attempt.outcome == KernelOutcome::mistaken) attempt.outcome = KernelOutcome::skipped;
  return attempt;
}

}  // namespace tensorlaws::detail
