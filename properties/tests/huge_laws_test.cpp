// The huge laws and their oracle, with no large tensor made.

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "generators/shrink/rescale.hpp"
#include "properties/laws.hpp"
#include "runner/explain/report.hpp"
#include "runner/model/huge.hpp"
#include "runner/model/oracle.hpp"
#include "runner/model/samples.hpp"
#include "runner/search/script.hpp"

namespace tensorlaws::detail {
namespace {

Scope scope_with(Dtype dtype, const Profile& profile = {}) {
  return {.profile = profile, .setups = {{dtype}}, .max_huge_cells = most_huge_cells};
}

void for_each_huge_case(const Scope& scope, std::uint64_t seed, auto use) {
  for (const Law& law : all_laws()) {
    for (Int index = 0; index < law.huge_cases && !law.obstacle(scope); ++index)
      use(law, admit(law.huge_case(scope, seed, index).value(), scope).value());
  }
}

TEST(sampled_oracle, agrees_with_the_full_one_on_the_programs_of_every_law) {
  Scope scope = scope_with(Dtype::f32, {.overlapping_assign = true, .integers_as_indices = true});
  scope.max_cells = 3'000;
  scope.destinations.reset();
  OpSet compared;
  for (const Law& law : ordinary_laws()) {
    for (Int index = 40; index < 70 && !law.obstacle(scope); ++index) {
      Program program = case_of(law, scope, 0, index).program;
      for (Step& step : program.steps) step.expect.reset();
      const Trial whole = admit(program, scope).value();
      program.setup.is_huge = true;
      const auto huge = admit(program, scope);
      if (!huge) continue;
      const Trial sampled = with_samples(*huge, scope.profile.aliasing);
      const Oracle full(whole, scope.profile);
      for (std::size_t choice = 0; choice < full.choices(); ++choice) {
        const Trace all = full.trace(choice);
        const Trace few = Oracle(sampled, scope.profile).trace(choice);
        for (std::size_t k = 0; k < all.size(); ++k) {
          compared.set(program.steps[k].op.index());
          ASSERT_EQ(few[k].value, all[k].value) << listing(program, k, Language::cpp);
          for (std::size_t n = 0; n < few[k].samples.size(); ++n) {
            ASSERT_EQ(element_at(Dtype::f32, few[k].cells.value(), n),
                      element_at(Dtype::f32, all[k].cells.value(), few[k].samples[n]))
                << listing(program, k, Language::cpp);
          }
        }
      }
    }
  }
  EXPECT_EQ(~compared, ops<op::Observe>());
}

TEST(cycling, cells_differ_that_are_any_power_of_two_apart_in_every_type_but_bool) {
  const Recipe recipe{Recipe::Pattern::cycling};
  for (const Dtype dtype : all_dtypes()) {
    for (Int index = 0; index < cycle_length && dtype != Dtype::boolean; ++index) {
      for (int k = 0; k <= 36; ++k) {
        ASSERT_NE(element_for(dtype, cell_of(recipe, index)),
                  element_for(dtype, cell_of(recipe, index + (Int{1} << k))));
      }
    }
  }
}

TEST(huge_laws, each_has_a_case_close_to_either_side_of_each_threshold) {
  for (const Dtype dtype : {Dtype::i8, Dtype::f32}) {
    std::map<std::string, std::set<Int>> sizes;
    OpSet sent;
    for_each_huge_case(scope_with(dtype), 1, [&](const Law& law, const Trial& trial) {
      sizes[law.name].insert(largest_tensor(trial));
      for (const Step& step : trial.program.steps) sent.set(step.op.index());
    });
    EXPECT_EQ(~sent, (ops<op::Filled, op::Observe, op::Where>()));
    for (const auto& [law, counts] : sizes) {
      for (const Threshold& threshold : thresholds) {
        const Int cells = threshold.cells(dtype);
        const auto past = counts.upper_bound(cells);
        ASSERT_TRUE(past != counts.begin() && past != counts.end()) << law << threshold.name;
        EXPECT_LT(*past, cells + cells / 8) << law << ", " << threshold.name;
        EXPECT_LT(*std::prev(past), cells) << law << ", " << threshold.name;
        EXPECT_GT(*std::prev(past), cells - cells / 100) << law << ", " << threshold.name;
      }
    }
  }
}

TEST(huge_laws, each_case_stays_valid_at_the_least_scale) {
  const Scope scope = scope_with(Dtype::i8);
  for_each_huge_case(scope, 2, [&](const Law& law, const Trial& trial) {
    const Trial small = admit(rescaled(trial.program, least_scale), scope).value();
    for (const Forecast& forecast : small.forecasts) EXPECT_FALSE(forecast.refusal) << law.name;
  });
}

TEST(huge_laws, each_case_is_drawn_or_skipped_under_any_range_of_ranks) {
  for (const auto& [least, most] : {std::pair{0, 1}, {1, 1}, {0, 2}, {2, 2}, {4, 4}, {5, 6}}) {
    const Scope scope = scope_with(Dtype::i8, {.min_rank = least, .max_rank = most});
    for (const Law& law : all_laws()) {
      for (Int index = 0; index < law.huge_cases && !law.obstacle(scope); ++index) {
        try {
          EXPECT_TRUE(admit(law.huge_case(scope, 0, index).value(), scope)) << law.name;
        } catch (const OutsideScope&) {
          continue;
        }
      }
    }
  }
}

TEST(huge_laws, past_its_limits_a_subject_must_refuse) {
  const Scope scope = scope_with(Dtype::f32, Profile::wide());
  const Law law = matching(all_laws(), "huge.limits").at(0);
  const auto last_forecast = [&](Int index) {
    return admit(law.huge_case(scope, 0, index).value(), scope).value().forecasts.back();
  };
  EXPECT_EQ(last_forecast(0).dims, Ints{0xffff'ffff});
  for (Int index = 1; index < law.huge_cases; ++index) EXPECT_TRUE(last_forecast(index).refusal);
}

TEST(samples, stay_inside_a_tensor_that_ends_beside_a_threshold) {
  for (const Threshold& threshold : thresholds) {
    for (Int excess = -2; excess <= 2; ++excess) {
      const Int count = threshold.cells(Dtype::f32) + excess;
      const Op source = op::FromValues{{count}, Recipe{Recipe::Pattern::cycling, count}};
      const Program program{.steps = {{source}, {op::Inspect{}}}, .setup = {.is_huge = true}};
      const Trial trial = with_samples(admit(program, scope_with(Dtype::f32)).value(), {});
      EXPECT_EQ(trial.forecasts.back().samples.back(), count - 1);
    }
  }
}

TEST(samples, lie_on_both_sides_of_each_threshold_in_the_input_and_in_the_result) {
  const Ints dims{70'001, 251, 257};
  const Recipe cells{Recipe::Pattern::cycling, cell_count(dims)};
  const Scope scope = scope_with(Dtype::i8);
  for (const Op& request : {Op(op::Permute{{2, 0, 1}}), Op(op::Flip{0}), Op(op::Roll{0, 30'000})}) {
    const Program program{
        .steps = {{op::FromValues{dims, cells}}, {request, {}, Slot{1}}, {op::Inspect{}, Slot{1}}},
        .setup = {.encoding = Encoding(Dtype::i8), .is_huge = true}};
    const Forecast look = with_samples(admit(program, scope).value(), {}).forecasts.back();
    const auto map = std::get<reference::maps::Map>(map_of(request, {&dims, 1}, no_limits).value());
    const std::set<Int> in_result(look.samples.begin(), look.samples.end());
    std::set<Int> in_input;
    for (const Int index : look.samples)
      in_input.insert(flat_index(dims, map.source(coordinate_of(look.dims, index))));
    Ints wanted{0, cells.count - 1};
    for (const Threshold& threshold : thresholds)
      wanted.insert(wanted.end(), {threshold.cells(Dtype::i8) - 1, threshold.cells(Dtype::i8)});
    for (const Int index : wanted) {
      EXPECT_TRUE(in_result.contains(index)) << name_of(request) << ' ' << index;
      EXPECT_TRUE(in_input.contains(index)) << name_of(request) << ' ' << index;
    }
  }
}

}  // namespace
}  // namespace tensorlaws::detail
