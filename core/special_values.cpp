#include <tensorlaws/core/special_values.hpp>

#include <algorithm>
#include <variant>
#include <vector>

namespace tensorlaws::detail {
namespace {

/// Of a pattern with more cells than this, each sort of value that it can give is taken to be
/// there.
constexpr Int most_cells_searched = 256;

Specials possible_in(const Recipe& recipe) {
  using enum Recipe::Pattern;
  if (recipe.pattern == zeros) return specials::negative_zero & ~recipe.without;
  const Specials all =
      specials::nans | specials::negative_zero | specials::subnormals | specials::infinities;
  return recipe.pattern == mixed || recipe.pattern == special ? all & ~recipe.without : 0;
}

/// Changes each value of `program`, and each that it expects.
void change_values(Program& program, auto change_cell, auto change_pattern) {
  const auto change = [&](Values& values) {
    auto* recipe = std::get_if<Recipe>(&values);
    if (!recipe) {
      for (F32& cell : std::get<std::vector<F32>>(values)) cell = change_cell(cell);
    } else if (recipe->pattern == Recipe::Pattern::constant) {
      recipe->seed = change_cell(F32::from_bits(recipe->seed)).bits();
    } else if (possible_in(*recipe) != 0) {
      change_pattern(*recipe);
    }
  };
  for (Step& step : program.steps) {
    for_each_field_of_type<F32>(step.op,
                                [&](const Field&, F32& cell) { cell = change_cell(cell); });
    for_each_field_of_type<Values>(step.op, [&](const Field&, Values& values) { change(values); });
    if (!step.expect) continue;
    if (step.expect->values) change(*step.expect->values);
    if (auto& value = step.expect->value; value && *value) *value = change_cell(**value);
  }
}

}  // namespace

Specials ruled_out_by(const Profile& profile) {
  Specials values = 0;
  for (const ValueField& field : value_fields) values |= profile.*field.allowed ? 0 : field.values;
  return values;
}

Specials specials_in(const Op& op, const Encoding& encoding) {
  Specials found = 0;
  if (!facts_of(encoding.dtype()).is_floating()) return found;
  const auto add = [&](F32 cell) {
    if (is_special(cell)) found |= specials_of(encoding.dtype(), encoding.element(cell));
  };
  for_each_field_of_type<F32>(op, [&](const Field&, F32 cell) { add(cell); });
  for_each_field_of_type<Values>(op, [&](const Field&, const Values& values) {
    const auto* recipe = std::get_if<Recipe>(&values);
    if (!recipe) {
      std::ranges::for_each(std::get<std::vector<F32>>(values), add);
    } else if (recipe->count > most_cells_searched || possible_in(*recipe) == 0) {
      found |= possible_in(*recipe);
      if (recipe->count > 0) add(cell_of(*recipe, 0));
    } else {
      for (Int i = 0; i < recipe->count; ++i) add(cell_of(*recipe, i));
    }
  });
  return found;
}

void suit_values(Program& program, const Profile& profile) {
  if (!facts_of(program.setup.dtype()).is_floating()) return;
  const auto computes = [](const Step& step) {
    return std::holds_alternative<op::Pointwise>(step.op);
  };
  if (std::ranges::any_of(program.steps, computes)) {
    const auto plain = [](F32 cell) {
      if (cell == F32{}) return F32{1.f};
      return is_special(cell) ? normal_value(scramble(cell.bits())) : cell;
    };
    change_values(program, plain, [](Recipe& recipe) {
      recipe = {Recipe::Pattern::normal, recipe.count, recipe.seed};
    });
  } else if (const Specials unwanted = ruled_out_by(profile); unwanted != 0) {
    change_values(
        program, [&](F32 cell) { return avoiding(unwanted, cell); },
        [&](Recipe& recipe) { recipe.without |= unwanted; });
  }
}

}  // namespace tensorlaws::detail
