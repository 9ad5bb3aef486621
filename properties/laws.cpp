#include "properties/laws.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include <tensorlaws/core/special_values.hpp>

#include "generators/as_gen.hpp"
#include "generators/draw/setups.hpp"
#include "generators/shrink/smaller_programs.hpp"
#include "properties/families.hpp"
#include "properties/for_compilers.hpp"
#include "properties/huge_clause.hpp"

namespace tensorlaws::detail {
namespace {

/// The draws follow the profile, but two of its rules can still clash in one program.
constexpr int attempts = 20;

/// Another law sends each of their steps more widely, and the reference judges it there. Their
/// claims follow from that, and the `rewrite` laws send such steps in a row.
constexpr auto repeating_laws = std::to_array<std::string_view>({"reshape_output.dimensions_exact",
                                                                 "reshape_output.shape_exact",
                                                                 "reshape_output.refusals",
                                                                 "reshape_write.frame",
                                                                 "reshape_write.refusals",
                                                                 "shape.count",
                                                                 "access.read",
                                                                 "clone.refusals",
                                                                 "reshape.round_trip",
                                                                 "reshape.composition",
                                                                 "permute.inverse",
                                                                 "permute.composition",
                                                                 "transpose.twice",
                                                                 "broadcast.symmetric",
                                                                 "flip.twice",
                                                                 "index_select.composition",
                                                                 "scatter.written",
                                                                 "scatter.frame",
                                                                 "subscript.items",
                                                                 "replace.written",
                                                                 "replace.frame",
                                                                 "split.restores",
                                                                 "stack.unsqueezed",
                                                                 "pad.crop",
                                                                 "tile.copies",
                                                                 "repeat.indices",
                                                                 "roll.add",
                                                                 "pick.mask",
                                                                 "put.written",
                                                                 "triangle.halves"});

std::optional<std::string> obstacle_to(const Clause& clause, const Scope& scope) {
  for (const Op& op : blank_ops()) {
    if (clause.needs.operations[op.index()] && !scope.operations[op.index()]) {
      return "the adapter has no " + std::string(name_of(op));
    }
    if (clause.needs.operations[op.index()] && scope.stand_ins[op.index()])
      return "the library has no " + std::string(name_of(op)) + " of its own";
  }
  if (clause.needs.views && !any_view(scope.operations, Aliasing()))
    return "the adapter has no operation that makes a view";
  if (clause.needs.destinations && destination_kinds(scope).none())
    return "no operation of the adapter takes a destination";
  if (clause.needs.invalid_requests && scope.everyday) return "only everyday requests are sent";
  if (clause.needs.invalid_requests && !scope.profile.invalid_requests) {
    return "the profile has no invalid requests";
  }
  return std::nullopt;
}

Trial drawn_trial(const Clause& clause, const Scope& scope, std::uint64_t seed, int size) {
  for (int attempt = 1;; ++attempt, seed = scramble(seed)) {
    try {
      // A compiler may get only a few cases, so they cannot start as slowly.
      Draw draw(seed, scope.compiles ? 10 * size : size, scope, clause.sizes);
      Script script(scope);
      clause.write(script, draw);
      Trial trial = scope.compiles ? Trial{for_compiler(std::move(script), draw)}
                                   : std::move(script).finish();
      // With dice of its own, so that the steps are the same for any types and options.
      choose_setup(Dice(scramble(~seed)), scope.setups, trial.program.setup, draw.usual_types);
      suit_values(trial.program, scope.profile);
      if (scope.compiles) return admit(std::move(trial.program), scope).value();
      return trial;
    } catch (const OutsideScope&) {
      if (attempt == attempts) throw;
    }
  }
}

}  // namespace

Law law_of(const Clause& clause) {
  const auto programs = [clause](const Scope& scope) {
    return as_gen<Program>(
        [clause, &scope](std::uint64_t seed, int size) {
          return drawn_trial(clause, scope, seed, size).program;
        },
        [&scope](const Program& program) { return smaller_programs(program, scope); });
  };
  return {std::string(clause.name),
          std::string(clause.statement),
          [clause](const Scope& scope) { return obstacle_to(clause, scope); },
          programs,
          std::bind_front(drawn_trial, clause),
          clause.is_for_compilers,
          clause.needs.operations,
          clause.needs.invalid_requests,
          clause.needs.destinations,
          std::ranges::count(repeating_laws, clause.name) > 0};
}

const Laws& ordinary_laws() {
  static const Laws laws = [] {
    Laws all;
    for (const auto family : {reshape_output_laws::family,
                              reshape_write_laws::family,
                              shape_laws::family,
                              index_laws::family,
                              construct_laws::family,
                              access_laws::family,
                              clone_laws::family,
                              reshape_laws::family,
                              permute_laws::family,
                              transpose_laws::family,
                              broadcast_laws::family,
                              slice_laws::family,
                              signed_laws::family,
                              unit_axis_laws::family,
                              flip_laws::family,
                              index_select_laws::family,
                              gather_laws::family,
                              scatter_laws::family,
                              subscript_laws::family,
                              replace_laws::family,
                              split_laws::family,
                              concat_laws::family,
                              stack_laws::family,
                              pad_laws::family,
                              tile_laws::family,
                              repeat_laws::family,
                              roll_laws::family,
                              where_laws::family,
                              pointwise_laws::family,
                              pick_laws::family,
                              put_laws::family,
                              triangle_laws::family,
                              exchange_laws::family,
                              destination_laws::family,
                              view_laws::family,
                              model_laws::family,
                              program_laws::family,
                              rewrite_laws::family}) {
      for (const Clause& clause : family()) all.push_back(law_of(clause));
    }
    return all;
  }();
  return laws;
}

const Laws& all_laws() {
  static const Laws laws = [] {
    Laws all = ordinary_laws();
    for (const HugeClause& clause : huge_laws::family()) {
      const Clause plain{.name = clause.name, .statement = {}, .write = {}, .needs = clause.needs};
      all.push_back(
          law_of(clause, [plain](const Scope& scope) { return obstacle_to(plain, scope); }));
    }
    return all;
  }();
  return laws;
}

}  // namespace tensorlaws::detail
