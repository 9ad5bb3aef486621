#include "properties/huge_clause.hpp"

#include <algorithm>
#include <numeric>

#include "generators/shrink/rescale.hpp"
#include "runner/model/huge.hpp"

namespace tensorlaws::detail {
namespace {

/// The greatest extent of which `rank` fit in `cells`.
Int side_of_a_cube(Int cells, Int rank) {
  Int side = 0;
  for (Int step = Int{1} << 31; step > 0; step /= 2) {
    if (cell_count(Ints(rank, side + step)) <= cells) side += step;
  }
  return side;
}

/// One case of a huge law, before its dice are rolled.
struct Planned {
  HugeForm form;
  /// The first of a pair of `thresholds`, and whether the case is at the higher of those.
  std::size_t pair = 0;
  bool is_higher = false;
  bool is_past = true;
  bool favours_the_last_axis = false;
};

std::vector<Planned> plan_of(const HugeClause& clause) {
  if (clause.is_about_limits) {
    std::vector<Planned> plan{{.form = clause.usual, .is_past = false}, {clause.usual}};
    for (const HugeForm& form : clause.others) plan.push_back({form});
    return plan;
  }
  std::vector<Planned> plan;
  for (const std::size_t pair : {0, 2}) {
    plan.push_back({.form = clause.usual, .pair = pair, .favours_the_last_axis = true});
    plan.push_back({.form = clause.usual, .pair = pair, .is_past = false});
    for (const HugeForm& form : clause.others) plan.push_back({form, pair});
    plan.push_back({clause.usual, pair, true});
    plan.push_back({clause.usual, pair, true, false});
    if (clause.along_one_axis) plan.push_back({clause.along_one_axis, pair, true});
  }
  return plan;
}

/// A `bool` cannot tell cells apart.
std::vector<Dtype> narrowest_first(const Scope& scope) {
  std::vector<Dtype> dtypes = scope.setups.dtypes;
  std::erase(dtypes, Dtype::boolean);
  std::ranges::stable_sort(dtypes, {}, [](Dtype dtype) { return width_of(dtype); });
  return dtypes;
}

Int threshold_of(const Planned& planned, Dtype dtype) {
  const Int first = thresholds.at(planned.pair).cells(dtype);
  const Int second = thresholds.at(planned.pair + 1).cells(dtype);
  return planned.is_higher ? std::max(first, second) : std::min(first, second);
}

/// Past a threshold by enough that a small pad or crop leaves both the input and the result there.
Int scale_past(const Program& program, Int threshold, Dice& dice) {
  const Int cells = threshold + dice.between(threshold / 32, threshold / 20);
  const Int scale = scale_within(program, cells);
  const Int of_input = scale_within({{program.steps.front()}}, cells);
  return of_input < scale + scale / 4 ? std::max(scale, of_input) : scale;
}

Program drawn(const HugeClause& clause, const Planned& planned, const Scope& scope, Dtype dtype,
              std::uint64_t seed) {
  const Int threshold = clause.is_about_limits ? huge_scope(scope).profile.limits.elements.value()
                                               : threshold_of(planned, dtype);
  Scope of_any_size = scope;
  of_any_size.max_cells = of_any_size.profile.max_argument = Profile().max_argument;
  of_any_size.profile.limits = no_limits;
  HugeScript script(of_any_size, seed, threshold, planned.favours_the_last_axis);
  planned.form(script);
  Dice dice(script.bits());
  Program program = std::move(script).as_written();
  program.setup = {.encoding = Encoding(dtype), .calls = scope.compiles ? 1 : 0, .is_huge = true};
  for (const OptionList& option : scope.setups.options)
    program.setup.options.push_back(option.choices.front());
  if (!clause.is_about_limits) {
    return rescaled(program, planned.is_past ? scale_past(program, threshold, dice)
                                             : scale_within(program, threshold - 1));
  }
  program = rescaled(program, scale_within(program, threshold) + (planned.is_past ? 1 : 0));
  // Nothing is left to look at after the step that is refused.
  while (planned.is_past && reads_cells(program.steps.back())) program.steps.pop_back();
  return program;
}

std::optional<Program> huge_case(const HugeClause& clause, const Scope& scope, std::uint64_t seed,
                                 Int index) {
  const std::vector<Planned> plan = plan_of(clause);
  const std::vector<Dtype> dtypes = narrowest_first(scope);
  const Planned& planned = plan[index % std::ssize(plan)];
  if (index / std::ssize(plan) >= std::ssize(dtypes)) return std::nullopt;
  const Dtype dtype = dtypes[index / std::ssize(plan)];
  if (!clause.is_about_limits && threshold_of(planned, dtype) > scope.max_huge_cells)
    return std::nullopt;
  for (const char letter : clause.name) seed = scramble(seed) + static_cast<unsigned char>(letter);
  seed += scramble(index % std::ssize(plan));

  std::string objection;
  // Another shape may keep within the profile's range of arguments.
  for (int attempt = 0; attempt < 8; ++attempt, seed = scramble(seed)) {
    Program program = drawn(clause, planned, scope, dtype, seed);
    const bool is_to_be_refused = clause.is_about_limits && planned.is_past;
    if (!is_to_be_refused && cell_count(largest_shape(program)) > scope.max_huge_cells)
      return std::nullopt;
    const auto trial = admit(program, scope);
    // An extent that is worked out, as for a -1, is no argument, and yet must fit one.
    if (trial && !is_to_be_refused &&
        std::ranges::max(largest_shape(program)) > scope.profile.max_argument) {
      objection = "an extent is outside the profile's range";
      continue;
    }
    if (trial && trial->forecasts.back().refusal.has_value() == is_to_be_refused) return program;
    objection = trial ? "a shape is past the profile's limits" : trial.error();
  }
  throw OutsideScope{objection};
}

std::optional<std::string> obstacle_to_huge(const HugeClause& clause, const Scope& scope) {
  const Int least = thresholds.front().cells(Dtype::f32);
  const auto limit = huge_scope(scope).profile.limits.elements;
  if (!scope.no_huge_cases.empty()) return scope.no_huge_cases;
  if (scope.max_huge_cells < least) return "the cell budget is below 2^24";
  if (narrowest_first(scope).empty()) return "a bool cannot tell so many cells apart";
  if (scope.profile.max_rank == 0 || limit.value_or(least) < least)
    return "the profile has no tensor of 2^24 cells";
  if (clause.is_about_limits && limit.value_or(most_huge_cells) >= most_huge_cells)
    return "the profile has no limit on cells";
  if (clause.unless_a_view &&
      alias_of(*clause.unless_a_view, scope.profile.aliasing) == Alias::always)
    return "it gives a view, which huge.read checks";
  return std::nullopt;
}

}  // namespace

HugeScript::HugeScript(const Scope& scope, std::uint64_t seed, Int cells,
                       bool favours_the_last_axis)
    : Script(scope),
      Dice(seed),
      profile_(scope.profile),
      compiles_(scope.compiles),
      cells_(cells),
      favours_the_last_axis_(favours_the_last_axis) {}

bool HugeScript::gives_a_view(const Op& op) const { return may_be_a_view(op, profile_, compiles_); }

Ints HugeScript::block() {
  const Int rank = std::clamp<Int>(3, profile_.min_rank, profile_.max_rank);
  const Int side = side_of_a_cube(cells_, rank);
  Ints dims{length};
  while (std::ssize(dims) < rank) {
    const Int extent = between(std::max<Int>(side / 5, 2), std::max<Int>(side / 2, 2));
    // A row of whole turns would look like every other.
    dims.push_back(extent + (extent % cycle_length == 0 ? 1 : 0));
  }
  return dims;
}

Ints HugeScript::rows() {
  Ints dims = block();
  if (dims.size() < 2) throw OutsideScope{"a rank is outside the profile's range"};
  dims[0] = between(40, 60);
  dims[1] = length;
  return dims;
}

Ints HugeScript::line() {
  Ints dims(std::max<Int>(profile_.min_rank, 1), 1);
  dims.back() = length;
  return dims;
}

Int HugeScript::axis(const Ints& dims) {
  return favours_the_last_axis_ ? std::ssize(dims) - 1 : between(0, std::ssize(dims) - 2);
}

Ints HugeScript::positions() {
  Ints list{0, between(1, 7), length - 1, length - 2, length - between(3, 7)};
  shuffle(list);
  return list;
}

Ints HugeScript::shuffled(Int extent) {
  Ints list(extent);
  std::iota(list.begin(), list.end(), 0);
  shuffle(list);
  return list;
}

Named HugeScript::source(const Ints& dims) {
  // Each starts elsewhere in the cycle.
  return from_values(dims, Recipe{Recipe::Pattern::cycling, cell_count(dims), 37 * sources_++});
}

void HugeScript::show(const Named& input, Op op) { inspect(apply(input, std::move(op))); }

void HugeScript::show_a_copy(const Named& input, Op op) {
  const bool is_a_view = gives_a_view(op);
  const Named result = apply(input, std::move(op));
  inspect(is_a_view ? offer(result, op::Clone{}).made.value_or(result) : result);
}

Law law_of(const HugeClause& clause, const Obstacle& lack) {
  return {.name = std::string(clause.name),
          .statement = std::string(clause.statement),
          .obstacle =
              [=](const Scope& scope) {
                const auto obstacle = obstacle_to_huge(clause, scope);
                return obstacle ? obstacle : lack(scope);
              },
          .programs = {},
          .trial = {},
          .operations = clause.needs.operations,
          .is_about_refusals = clause.is_about_limits,
          .huge_cases = std::ssize(plan_of(clause)),
          .huge_case = std::bind_front(huge_case, clause)};
}

}  // namespace tensorlaws::detail
