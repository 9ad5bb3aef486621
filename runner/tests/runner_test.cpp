#include <gtest/gtest.h>
#include <rapidcheck/seq/Transform.h>

#include <bit>
#include <fstream>
#include <map>
#include <sstream>

#include "generators/shrink/smaller_programs.hpp"
#include "properties/laws.hpp"
#include "runner/cases/case_file.hpp"
#include "runner/isolation/capacity.hpp"
#include "runner/isolation/wire.hpp"
#include "runner/model/cell_sources.hpp"
#include "runner/model/expectations.hpp"
#include "runner/model/plainer_operations.hpp"
#include "runner/model/traits.hpp"
#include "runner/support/save.hpp"
#include "runner/support/settings.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

Case parsed(const std::string& text) {
  std::istringstream in(text);
  Case only;
  read_cases(in, "text", replayed_cells, [&](Case one) { only = std::move(one); });
  return only;
}

/// Calls `check` on a few generated programs of every law, under several profiles.
void for_generated_cases(auto check) {
  for (const Profile& profile :
       {Profile::spec(), Profile::views(),
        Profile{.overlapping_assign = true, .integers_as_indices = true}}) {
    const Scope scope{.profile = profile, .max_cells = 600};
    for (const Law& law : ordinary_laws()) {
      for (Int index = 10; index < 25; ++index) {
        SCOPED_TRACE(law.name);
        check(case_of(law, scope, 7, index), profile);
      }
    }
  }
}

auto fields_of(const Forecast& one) {
  return std::tie(one.refusal, one.dims, one.may_refuse, one.oversized, one.undecided);
}

TEST(CaseFiles, WhatIsWrittenReadsBackTheSame) {
  for_generated_cases([](const Trial& trial, const Profile& profile) {
    const Case one{with_expectations(trial.program, profile, Detail::brief), profile,
                   "a \"title\"\n"};
    for (const JsonStyle style : {JsonStyle::readable, JsonStyle::json_line}) {
      ASSERT_EQ(to_json(parsed(to_json(one, style)), JsonStyle::json_line),
                to_json(one, JsonStyle::json_line));
    }
  });
}

TEST(CaseFiles, ATextCutAnywhereIsRefused) {
  const std::string text =
      R"({"format": "tensorlaws/1", "steps": [{"op": "filled", "out": "a", "dims": [2], "value": -1.5e0}]})";
  EXPECT_EQ(parsed(text).program.steps.size(), 1U);
  for (std::size_t length = 0; length < text.size(); ++length)
    EXPECT_THROW(parsed(text.substr(0, length)), UsageError) << length;
}

TEST(Wire, ATrialAndItsTraceSurviveTheTrip) {
  for_generated_cases([](const Trial& trial, const Profile& profile) {
    wire::Words words;
    wire::put(words, profile);
    wire::put(words, trial);
    wire::Cursor cursor = words;
    const Profile received = wire::take_profile(cursor);
    const Trial sent = wire::take_trial(cursor);
    ASSERT_TRUE(cursor.empty() && received == profile);

    const Trial again = admit(sent.program, {profile}).value();
    words.clear();
    wire::put(words, Oracle(again, profile).trace(0));
    cursor = words;
    ASSERT_FALSE(judge(trial, profile, Oracle(trial, profile), wire::take_trace(cursor)).failure);
  });
}

TEST(Laws, ACaseComesWithTheForecastsOfItsProgram) {
  for_generated_cases([](const Trial& trial, const Profile& profile) {
    const auto fresh = admit(trial.program, {.profile = profile, .max_cells = 600});
    ASSERT_TRUE(fresh) << fresh.error();
    ASSERT_TRUE(std::ranges::equal(fresh->forecasts, trial.forecasts, {}, fields_of, fields_of));
  });
}

/// The numbers in the result of the reference's own operation, which visits every cell.
Numbers by_every_cell(Op op, const std::vector<Ints>& shapes) {
  for_each_field_of_type<F32>(
      op, [](const Field&, F32& value) { value = F32::from_bits(the_constant); });
  std::vector<reference::Tensor> tensors;
  std::uint32_t next = 1;
  for (const Ints& dims : shapes) {
    tensors.push_back(reference::filled(dims, F32{}, no_limits).value());
    for (F32& cell : tensors.back().cells) cell = F32::from_bits(next++);
  }
  std::vector<const reference::Tensor*> inputs;
  for (const reference::Tensor& tensor : tensors) inputs.push_back(&tensor);
  const reference::Tensor result = tensor_after(op, inputs, no_limits).value();
  Numbers numbers;
  for (const F32 cell : result.cells) numbers.push_back(cell.bits());
  return numbers;
}

TEST(Oracle, AsksTheReferenceForFewCellsAndGetsAllThatItWouldSay) {
  const Scope scope{.profile = {.overlapping_assign = true, .integers_as_indices = true},
                    .max_cells = 5'000};
  std::map<std::string_view, int> compared;
  for (const Law& law : ordinary_laws()) {
    for (Int index = 0; index < 400; ++index) {
      const Trial trial = case_of(law, scope, 11, index);
      for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
        const Op& op = trial.program.steps[k].op;
        if (trial.forecasts[k].refusal || role_of(op) == Role::source || role_of(op) == Role::look)
          continue;
        const std::vector<Ints> shapes = inputs_of(trial, k);
        const auto sources = sources_of(op, shapes);
        if (!sources) continue;
        ASSERT_TRUE(*sources == by_every_cell(op, shapes))
            << law.name << ", case " << index << ", step " << k;
        compared[name_of(op)] += sources->size() > 30 ? 1 : 0;
      }
    }
  }
  EXPECT_EQ(compared.size(), 24U);
  for (const auto& [name, count] : compared) EXPECT_GE(count, 50) << name;
}

TEST(Cells, ManyAtOnceAreWhatEachIsAlone) {
  for (std::size_t pattern = 0; pattern < Recipe::pattern_names.size(); ++pattern) {
    for (const Specials without : {0U, specials::nans | specials::negative_zero}) {
      const Recipe recipe{static_cast<Recipe::Pattern>(pattern), 1'000, 77, without};
      const std::vector<F32> cells = expand(recipe);
      for (const Dtype dtype : all_dtypes()) {
        const Elements elements = Encoding(dtype).elements(cells);
        for (Int i = 0; i < recipe.count; ++i) {
          ASSERT_EQ(element_at(dtype, elements, i), element_for(dtype, cell_of(recipe, i)))
              << Recipe::pattern_names[pattern] << " in " << name_of(dtype) << ", cell " << i;
        }
      }
    }
  }
}

TEST(Oracle, AStepThatMayAliasSharesAllItsCellsOrNone) {
  const Case one = parsed(R"({"format": "tensorlaws/1", "profile": {}, "steps": [
      {"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
      {"op": "flip", "in": "a", "out": "b", "axis": 0},
      {"op": "write", "in": "a", "at": [0], "value": 3},
      {"op": "write", "in": "a", "at": [1], "value": 4},
      {"op": "inspect", "in": "b"}]})");
  const Trial trial = admit(one.program, {one.profile}).value();
  const auto passes = [&](const std::vector<F32>& cells, Alias alias) {
    const Profile profile{.aliasing = Aliasing::all(alias)};
    const Trial under = admit(one.program, {profile}).value();
    Trace seen = Oracle(trial, one.profile).trace(0);
    seen.back().cells = Encoding().elements(cells);
    return !judge(under, profile, Oracle(under, profile), seen).failure;
  };
  EXPECT_TRUE(passes({4.f, 3.f}, Alias::may));
  EXPECT_TRUE(passes({2.f, 1.f}, Alias::may));
  EXPECT_FALSE(passes({4.f, 1.f}, Alias::may));
  EXPECT_FALSE(passes({2.f, 1.f}, Alias::always));
  EXPECT_FALSE(passes({4.f, 3.f}, Alias::never));
  EXPECT_FALSE(with_expectations(one.program, one.profile, Detail::brief)
                   .steps.back()
                   .expect.value()
                   .values);
}

TEST(Verdict, AShortTraceOrAnUnknownOutcomeIsNoPass) {
  const Case one = parsed(R"({"format": "tensorlaws/1", "profile": {}, "steps": [
      {"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
      {"op": "flip", "in": "a", "out": "b", "axis": 1}]})");
  const Trial trial = admit(one.program, {one.profile}).value();
  const Oracle oracle(trial, one.profile);
  Trace seen = oracle.trace(0);
  EXPECT_FALSE(judge(trial, one.profile, oracle, seen).failure);
  seen.back().outcome = std::bit_cast<Outcome>(77);
  EXPECT_TRUE(judge(trial, one.profile, oracle, seen).failure);
  seen.pop_back();
  EXPECT_TRUE(judge(trial, one.profile, oracle, seen).failure);
}

TEST(Respelling, OneStepCanBeRespeltAlone) {
  const Case one = parsed(R"({"format": "tensorlaws/1", "profile": {}, "steps": [
      {"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
      {"op": "flip", "in": "a", "out": "b", "axis": 0},
      {"op": "flip", "in": "b", "out": "c", "axis": 0}]})");
  const Trial trial = admit(one.program, {one.profile}).value();
  const auto first_two = [&](std::optional<std::size_t> only) {
    const std::vector<Step> steps = respelt(trial, {one.profile}, only).value().program.steps;
    return std::string(name_of(steps[1].op)) + ' ' + std::string(name_of(steps[2].op));
  };
  EXPECT_EQ(first_two(std::nullopt), "slice slice");
  EXPECT_EQ(first_two(2), "flip slice");
}

TEST(Shrinking, AHugeBackwardStepFallsInFewMoves) {
  const Case one = parsed(R"({"format": "tensorlaws/1", "profile": {}, "steps": [
      {"op": "from_values", "out": "a", "dims": [2, 2], "values": [1, 2, 3, 4]},
      {"op": "slice", "in": "a", "out": "b", "axis": 1, "step": -40482}]})");
  const Scope scope{one.profile};
  const auto is_shorter = [](const Program& program) {
    const auto* slice = std::get_if<op::Slice>(&program.steps.back().op);
    return slice && slice->step < 0 && slice->step > -40482;
  };
  auto candidates = rc::seq::filter(smaller_programs(one.program, scope), is_shorter);
  // A step of -1 would give a larger result.
  EXPECT_EQ(std::get<op::Slice>(candidates.next()->steps.back().op).step, -2);
}

TEST(Capacity, AQuotaOrTheMemoryBoundsTheJobs) {
  const ScratchFolder root;
  const auto write = [&](const std::string& name, const char* text) {
    const std::filesystem::path file = root.path() + name;
    create_directories(file.parent_path());
    std::ofstream(file) << text;
  };
  write("/proc/self/cgroup", "0::/jobs/ours\n");
  write("/sys/fs/cgroup/jobs/ours/cpu.max", "max 100000\n");
  EXPECT_EQ(subjects_that_fit(64, 2048, root.path()), 64);
  write("/proc/meminfo", "MemTotal: 99999999 kB\nMemAvailable: 10485760 kB\n");
  EXPECT_EQ(subjects_that_fit(64, 2048, root.path()), 5);
  write("/sys/fs/cgroup/jobs/cpu.max", "200000 100000\n");
  EXPECT_EQ(subjects_that_fit(64, 2048, root.path()), 2);
  write("/sys/fs/cgroup/memory.max", "1000\n");
  EXPECT_EQ(subjects_that_fit(64, 2048, root.path()), 1);
}

TEST(Text, OtherPeoplesTextStaysText) {
  EXPECT_EQ(printable("é \"a\\b\" \x1b[2J\n\xff"), "é \"a\\b\" \\x1b[2J\\n\\xff");
  EXPECT_EQ(shell_word("a/b.json"), "a/b.json");
  EXPECT_EQ(shell_word("it's $(x)"), "'it'\\''s $(x)'");
  EXPECT_EQ(shell_word("a\nb"), "$'a\\x0ab'");
  EXPECT_EQ(file_name_part("../a b"), "_._a_b");
}

}  // namespace
}  // namespace tensorlaws::detail
