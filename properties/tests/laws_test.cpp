// The laws themselves: what they cover, and that they suit any profile.

#include <gtest/gtest.h>

#include <map>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"
#include "mutants/subjects.hpp"
#include "properties/laws.hpp"
#include "runner/model/reference_subject.hpp"
#include "runner/search/replay.hpp"
#include "runner/search/search.hpp"

namespace tensorlaws::detail {
namespace {

/// The fewest cases in 1,000 that each class must have, in the laws that match.
struct Need {
  const char* laws;
  std::map<std::string, Int> least;
};

std::map<std::string, Int> codes(std::initializer_list<int> numbers) {
  std::map<std::string, Int> least;
  for (const int number : numbers) least["refused " + std::to_string(number)] = 5;
  return least;
}

std::vector<Need> needs() {
  std::vector<Need> all{
      {"*", {{"past a tile", 25}}},
      // A program with a `pointwise` holds only normal numbers.
      {"[!p]*", {{"special values", 150}}},
      {"p[!o]*", {{"special values", 150}}},
      {"reshape_output", {{"empty", 40}, {"rank 0", 20}, {"strided", 150}}},
      {"reshape.*", {{"empty", 40}, {"rank 0", 20}, {"strided", 150}}},
      {"view", {{"strided", 400}}},
      {"program", {{"empty", 40}, {"rank 0", 20}, {"strided", 300}}},
      {"signed.positions", {{"negative position", 700}}},
      {"shape.refusals", codes({1, 2, 200, 201})},
      {"index.refusals", codes({3, 4, 8})},
      {"construct.refusals", codes({1, 2, 10, 200, 201})},
      {"access.refusals", codes({3, 4, 8})},
      {"reshape.refusals", codes({1, 2, 15, 17, 18, 200, 201})},
      {"permute.refusals", codes({12, 13, 14})},
      {"transpose.refusals", codes({13})},
      {"broadcast.refusals", codes({1, 2, 6, 100, 200, 201})},
      {"slice.refusals", codes({13, 19, 20, 200, 201})},
      {"unit_axis.refusals", codes({1, 13, 202})},
      {"flip.refusals", codes({13})},
      {"index_select.refusals", codes({13, 20})},
      {"gather.refusals", codes({1, 2, 10, 13, 20, 21, 22, 200, 201})},
      {"scatter.refusals", codes({10, 13, 20, 21, 22, 208})},
      {"subscript.refusals", codes({3, 19, 20, 22, 206})},
      {"replace.refusals", codes({3, 19, 20, 22, 203, 206, 208})},
      {"split.refusals", codes({13, 200, 201, 205})},
      {"concat.refusals", codes({13, 203})},
      {"stack.refusals", codes({1, 13, 203})},
      {"pad.refusals", codes({2, 12, 200, 201, 207})},
      {"tile.refusals", codes({2, 12, 200, 201})},
      {"repeat.refusals", codes({2, 13, 200, 201, 205})},
      {"roll.refusals", codes({13})},
      {"where.refusals", codes({10, 203})},
      {"pick.refusals", codes({3, 6, 10, 19, 20, 22, 206})},
      {"put.*refusals", codes({3, 6, 10, 19, 20, 22, 203, 206, 208})},
      {"triangle.refusals", codes({13})},
      {"model", {{"past a tile", 500}, {"past 2^16", 3}}},
      {"view.refusals", codes({203})},
  };
  for (const char* law :
       {"clone.equal",     "reshape.accepted", "permute.cells",      "transpose.swap",
        "broadcast.cells", "slice.cells",      "slice.narrow",       "slice.select",
        "flip.step",       "view.assign",      "index_select.cells", "gather.cells",
        "scatter.cells",   "subscript.cells",  "replace.cells",      "split.cells",
        "concat.cells",    "stack.cells",      "pad.cells",          "tile.cells",
        "repeat.cells",    "roll.cells",       "where.cells",        "pointwise.cells",
        "pick.cells",      "put.cells",        "triangle.cells"}) {
    all.push_back({law, {{"empty", 10}, {"strided", 200}, {"past a tile", 150}, {"past 2^16", 3}}});
  }
  return all;
}

TEST(coverage, no_class_that_a_law_needs_is_starved) {
  const Scope scope{Profile::views()};
  std::map<std::string, Coverage> coverage;
  for (const Law& law : ordinary_laws()) {
    for (Int index = 0; index < 1000; ++index) {
      count_classes(case_of(law, scope, 0, index), scope, coverage[law.name]);
    }
  }
  for (const auto& [glob, least] : needs()) {
    const Laws laws = matching(ordinary_laws(), glob);
    EXPECT_FALSE(laws.empty()) << glob;
    for (const Law& law : laws) {
      for (const auto& [name, count] : least)
        EXPECT_GE(coverage[law.name][name], count) << law.name << ": " << name;
    }
  }
}

TEST(coverage, each_operation_meets_each_type_on_tensors_past_a_tile) {
  const Scope scope{.profile = Profile::views(), .setups = {all_dtypes()}};
  std::map<std::pair<std::string_view, Dtype>, Int> cases;
  for (const Law& law : matching(ordinary_laws(), "*.cells")) {
    for (Int index = 0; index < Settings().cases; ++index) {
      const Trial trial = case_of(law, scope, 0, index);
      for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
        const Op& op = trial.program.steps[k].op;
        if (is_past_a_tile(trial.forecasts[k].dims) && law.operations[op.index()])
          ++cases[{name_of(op), trial.program.setup.dtype()}];
      }
    }
  }
  EXPECT_GE(cases.size(), 20 * all_dtypes().size());
  for (const auto& [pair, count] : cases)
    EXPECT_GE(count, 10) << pair.first << " in " << name_of(pair.second);
}

TEST(coverage, a_law_that_repeats_another_gets_a_quarter_of_a_default_run) {
  const Harness by_default({"reference", reference_subject()}, {});
  const Harness counted({"reference", reference_subject()}, {.has_cases = true});
  OpSet checked_in_full, checked_less;
  for (const Law& law : ordinary_laws()) {
    EXPECT_EQ(share_of_cases(by_default, law, 2000), law.repeats_another ? 500 : 2000) << law.name;
    EXPECT_EQ(share_of_cases(counted, law, 2000), 2000) << law.name;
    (law.repeats_another ? checked_less : checked_in_full) |= law.operations;
  }
  EXPECT_EQ(std::ranges::count(ordinary_laws(), true, &Law::repeats_another), 30);
  EXPECT_TRUE((checked_less & ~checked_in_full).none());
}

/// The reference under a profile, with some operations taken away.
class Restricted final : public Subject {
 public:
  explicit Restricted(const Scope& scope) : scope_(scope) {}
  Trace run(const Program& program, const Forecasts& forecasts, const Profile& profile,
            Progress& progress) override {
    return reference_subject()->run(program, forecasts, profile, progress);
  }
  Declaration declaration() const override {
    return {.profile = scope_.profile,
            .operations = scope_.operations,
            .destinations = scope_.destinations};
  }

 private:
  Scope scope_;
};

TEST(draws, a_lookalike_of_a_huge_empty_shape_stays_within_the_room) {
  const Scope scope;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Draw draw(seed, scope, 0);
    EXPECT_LE(cell_count(draw.lookalike({Int{1} << 62, 0, Int{1} << 31})), draw.room());
  }
}

TEST(profiles, the_claims_hold_under_any_conventions) {
  const Limits tight{.rank = 3, .extent = 100, .elements = 500};
  const std::vector<Scope> scopes{
      {{.min_rank = 2, .max_rank = 2, .min_argument = INT32_MIN, .max_argument = INT32_MAX}},
      {{.min_rank = 4, .max_rank = 4, .empty_tensors = false, .invalid_requests = false}},
      {{.max_rank = 0}},
      {{.max_rank = 1, .min_argument = 0, .max_argument = 7}},
      {{.max_rank = 12,
        .negative_positions = false,
        .negative_steps = false,
        .inferred_extent = false}},
      {{.negative_indices = false, .wide_pads = true}},
      {{.max_rank = 3, .overlapping_assign = true, .error_codes = true, .limits = tight}},
      {{.aliasing = {.clone = Alias::always}}},
      {{}, ops<op::FromValues, op::Inspect, op::Read, op::Write, op::Reshape>()},
      {{},
       ops<op::FromValues, op::Inspect, op::Read, op::WriteFlat, op::Narrow, op::Assign,
           op::Observe>()},
  };
  for (std::size_t k = 0; k < scopes.size(); ++k) {
    Harness harness({"restricted", std::make_shared<Restricted>(scopes[k])},
                    {.cases = 100, .max_cells = 2'000});
    const KnownFindings none;
    Search search(harness, ordinary_laws(), none);
    Int passed = 0;
    for (std::size_t law = 0; law < ordinary_laws().size(); ++law) {
      const LawResult result = search.check(law);
      passed += result.passed;
      EXPECT_EQ(result.failed, 0) << "profile " << k << ", " << ordinary_laws()[law].name << ": "
                                  << result.plainest.all()[0].summary;
    }
    EXPECT_GT(passed, 1'000) << "profile " << k;
  }
}

TEST(mutants, each_witness_passes_on_the_healthy_library_and_every_kind_has_two) {
  Harness healthy({"healthy", mutants::subject_named("healthy")}, {});
  std::map<std::string_view, int> kinds;
  for (const mutants::Fault& fault : mutants::all_faults()) {
    const Verdict verdict = replay(healthy, mutants::witness_of(fault)).verdict;
    EXPECT_FALSE(verdict.failure || verdict.skipped) << fault.about.name;
    ++kinds[fault.about.kind];
  }
  EXPECT_EQ(kinds.size(), 14U);
  for (const auto& [kind, count] : kinds) EXPECT_GE(count, 2) << kind;
}

}  // namespace
}  // namespace tensorlaws::detail
