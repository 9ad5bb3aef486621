#include "runner/kernel/saved_cases.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "runner/explain/abridge.hpp"
#include "runner/isolation/recurrence.hpp"
#include "runner/kernel/case_words.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

/// A case that names no values stands for these, each with its inputs, outputs or both shifted.
Attempt at_every_placement(Attempts& attempts, KernelDraw draw) {
  using enum Recipe::Pattern;
  const std::vector<Twist> own_twists = draw.twists;
  Attempt attempt;
  for (const auto values : {mixed, special, normal, zeros, mixed}) {
    draw.values = values;
    for (Int placement = 0; placement < 10; ++placement) {
      draw.twists = own_twists;
      for (const TensorNote& tensor : attempt.tensors) {
        if (placement > 0 && std::ranges::none_of(own_twists, is_far) &&
            placement % 3 != (tensor.name.starts_with("in") ? 1 : 2))
          draw.twists.push_back({TwistKind::offset, tensor.name, 0, {1, (placement + 2) / 3}});
      }
      attempt = attempts.run(draw);
      if (attempt.outcome != KernelOutcome::passed) return attempt;
    }
    ++draw.seed;
  }
  return attempt;
}

std::optional<std::string> first_missing(const auto& saved, const auto& drawn, auto in_words) {
  for (const auto& entry : saved) {
    if (std::ranges::count(drawn, entry) == 0) return "the check does not draw " + in_words(entry);
  }
  return std::nullopt;
}

/// Only wrong cells are sure to have been seen after the last draw.
std::optional<std::string> further_draw(const Case& saved, const KernelDraw& drawn) {
  if (!saved.kernel || !saved.failure || saved.failure->kinds != std::vector{FailureKind::cells})
    return {};
  std::optional<std::string> why;
  const auto look_at = [&](const auto& had, const auto& has) {
    for (const auto& entry : has) {
      if (!find_named(had, entry.first))
        why = fmt::format("the check draws {}, which the file lacks", entry.first);
    }
  };
  look_at(saved.kernel->lists, drawn.lists);
  look_at(saved.kernel->choices, drawn.choices);
  look_at(saved.kernel->integers, drawn.integers);
  return why;
}

std::vector<KernelDraw> draws_for(const Case& one, const BodyCheck& check,
                                  const std::string& test) {
  if (one.kernel)
    return one.kernel->test == test ? std::vector{*one.kernel} : std::vector<KernelDraw>();
  std::vector<KernelDraw> draws =
      check.draws_of ? check.draws_of(one.program) : std::vector<KernelDraw>();
  for (KernelDraw& draw : draws) {
    draw.test = test;
    draw.check = check.number;
  }
  return draws;
}

}  // namespace

std::string KernelFinding::file_text(const Harness& harness) const {
  std::string text;
  for (const KernelDraw& draw : earlier)
    text += to_json({.program = {}, .kernel = draw}, JsonStyle::json_line);
  const KernelFault& fault = cause.shrunk.fault;
  // A traceback would put this machine's paths in the file.
  SavedFailure failure{
      .kinds = {fault.kind},
      .summary = abridged_message(fault.message.substr(0, fault.message.find('\n'))),
      .repeats = repeats,
      .worked_draws = worked};
  if (is_stable) failure.gave = {fault.statement};
  return text + to_json({.program = {},
                         .failure = failure,
                         .kernel = cause.shrunk.draw,
                         .device = harness.target().device},
                        JsonStyle::readable);
}

void KernelFinding::save(const Harness& harness, std::string_view suffix) {
  const std::string& test = harness.target().name;
  const std::size_t start = test.find("::") == std::string::npos ? 0 : test.find("::") + 2;
  Report fresh =
      save_for_replay(harness, test.substr(start) + std::string(suffix), file_text(harness));
  if (fresh.file && fresh.file != saved.file) remove_file();
  saved = std::move(fresh);
}

void KernelFinding::remove_file() const {
  if (std::error_code stays; saved.file) std::filesystem::remove(*saved.file, stays);
}

std::optional<std::string> misfit(const KernelDraw& saved, const Attempt& again) {
  const auto assignment = [](const auto& entry) {
    return fmt::format("{} = {}", entry.first, entry.second);
  };
  if (again.outcome == KernelOutcome::skipped) {
    // If a new bound has moved a number, what was skipped is some other case.
    ByName<Int> reached = saved.integers;
    std::erase_if(reached,
                  [&](const auto& entry) { return !find_named(again.draw.integers, entry.first); });
    return first_missing(reached, again.draw.integers, assignment).value_or(again.fault.message);
  }
  if (auto why = first_missing(saved.integers, again.draw.integers, assignment)) return why;
  if (auto why = first_missing(saved.choices, again.draw.choices, assignment)) return why;
  if (auto why = first_missing(saved.tensors, again.draw.tensors, assignment)) return why;
  const auto entries = [](const auto& list) { return "those entries of " + list.first; };
  if (auto why = first_missing(saved.lists, again.draw.lists, entries)) return why;
  for (const Twist& twist : saved.twists) {
    if (std::ranges::count(again.draw.twists, twist) > 0) continue;
    return fmt::format("the check does not allow the twist \"{}\" on a tensor {}",
                       twist_names.at(static_cast<std::size_t>(twist.kind)), twist.tensor);
  }
  return std::nullopt;
}

std::optional<ReplayedDraw> replay_case(Attempts& attempts, const BodyCheck& check,
                                        const Case& one) {
  Harness& harness = attempts.harness();
  std::optional<ReplayedDraw> replayed;
  for (const KernelDraw& draw : draws_for(one, check, harness.target().name)) {
    Attempt& attempt = replayed.emplace().attempt;
    repeat_until(harness, one.failure ? one.failure->repeats : 1, [&] {
      attempt = draw.values ? attempts.run(draw) : at_every_placement(attempts, draw);
      return attempt.outcome != KernelOutcome::passed;
    });
    if (attempt.failed()) return replayed;
    replayed->misfit = misfit(draw, attempt);
    if (!replayed->misfit) replayed->misfit = further_draw(one, attempt.draw);
  }
  const auto kind_of = [](const std::string& device) { return device.substr(0, device.find(':')); };
  if (replayed && !one.device.empty() && kind_of(one.device) != kind_of(harness.target().device))
    replayed->misfit =
        fmt::format("it failed on the device {}, which is not given", in_quotes(one.device));
  return replayed;
}

std::vector<ReplayedFile> replay_own_files(Attempts& attempts, const BodyCheck& check,
                                           const std::filesystem::path& path) {
  Harness& harness = attempts.harness();
  std::vector<ReplayedFile> files;
  for (const std::filesystem::path& file : case_files_in(path)) {
    std::vector<Case> cases;
    read_cases(file, harness.settings().max_replayed_cells,
               [&](Case one) { cases.push_back(std::move(one)); });
    const Case& last = cases.back();
    if (last.kernel ? last.kernel->check != check.number : last.subject != harness.target().name)
      continue;
    std::optional<ReplayedDraw> replayed;
    for (const Case& one : cases) replayed = replay_case(attempts, check, one);
    if (replayed) files.push_back({file, last, std::move(*replayed)});
  }
  return files;
}

TestOutcome replay_body(Attempts& attempts, const BodyCheck& check,
                        const std::filesystem::path& path) {
  Harness& harness = attempts.harness();
  TestOutcome outcome{.skipped = "the file is not for this test"};
  const auto files = case_files_in(path);
  if (files.empty()) throw UsageError(printable(path.string()) + ": holds no .json or .jsonl file");
  for (const std::filesystem::path& file : files) {
    harness.restart();
    // Every check of the test runs the case, since the one that saved it may have moved.
    read_cases(file, harness.settings().max_replayed_cells, [&](const Case& one) {
      const auto replayed = replay_case(attempts, check, one);
      if (!replayed) return check.watcher(one, "it is not for this test");
      outcome.skipped.reset();
      const Int number = one.kernel ? one.kernel->check : check.number;
      if (replayed->attempt.failed()) {
        outcome.failures += fmt::format("FAILED {}\n{}", one.place, account_of(replayed->attempt));
        check.watcher(one, std::nullopt);
      } else if (number == check.number) {
        check.watcher(one, replayed->misfit);
      } else if (check.number < number) {
        check.watcher(one, fmt::format("it is for check {} of the test", number));
      }
    });
  }
  return outcome;
}

}  // namespace tensorlaws::detail
