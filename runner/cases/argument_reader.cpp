#include "runner/cases/argument_reader.hpp"

#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include <tensorlaws/core/special_values.hpp>

namespace tensorlaws::detail {
namespace {

Bits number_as_element(const Json& json, Dtype dtype) {
  if (dtype == Dtype::f32) return {F32(static_cast<float>(json.get<double>())).bits()};
  // The parser has made an integer of every whole number that fits one, except -0.
  const bool has_fraction =
      json.is_number_float() && !(json == 0 && std::signbit(json.get<double>()));
  const auto element = element_equal_to(dtype, json.get<long double>());
  if (element && (facts_of(dtype).is_floating() || !has_fraction)) return *element;
  if (dtype == Dtype::boolean) throw BadValue(excerpt(json) + " is not a bool, which is 0 or 1");
  throw BadValue(
      fmt::format("{} is not a number that {} holds exactly", excerpt(json), name_of(dtype)));
}

Specials to_specials(const Json& json) {
  Specials named = 0;
  for (const Json& name : to_array(json, longest_list)) {
    const auto* field = std::ranges::find(value_fields, to_text(name), &ValueField::name);
    if (field == value_fields.end())
      throw BadValue(excerpt(name) + " is not nans, negative_zero or subnormals");
    named |= field->values;
  }
  return named;
}

SubscriptItem to_item(const Json& json, std::size_t longest) {
  if (json.is_number()) return to_integer(json);
  if (json == "new") return item::NewAxis{};
  if (json == "...") return item::Ellipsis{};
  if (!json.is_object())
    throw BadValue(excerpt(json) +
                   R"( is not an integer, a slice, a list, a mask, "new" or "...")");

  SubscriptItem one;
  Fields fields(json);
  if (!fields.optional("indices",
                       [&](const Json& j) { one = item::List{to_integers(j, longest)}; }) &&
      !fields.optional("mask", [&](const Json& j) { one = item::Masked{to_mask(j, longest)}; })) {
    const auto bound = [](const Json& j) {
      return j.is_null() ? std::nullopt : std::optional(to_integer(j));
    };
    auto& slice = one.emplace<item::Slice>();
    fields.optional("start", [&](const Json& j) { slice.start = bound(j); });
    fields.optional("stop", [&](const Json& j) { slice.stop = bound(j); });
    fields.optional("step", [&](const Json& j) { slice.step = bound(j).value_or(1); });
  }
  fields.finish();
  return one;
}

PickItem to_pick_item(const Json& json, std::size_t longest) {
  if (!json.contains("indices") && !json.contains("mask"))
    return as_pick_items({to_item(json, longest)}).front();
  Fields fields(json);
  const auto finished = [&](auto tensor, Int count) -> PickItem {
    tensor.dims = {count};
    fields.optional("dims", [&](const Json& j) { tensor.dims = to_integers(j); });
    fields.optional("layout", [&](const Json& j) {
      tensor.layout = static_cast<IndexLayout>(place_among(index_layout_names, j));
    });
    fields.finish();
    return tensor;
  };
  item::MaskTensor mask;
  if (fields.optional("mask", [&](const Json& j) { mask.mask = to_mask(j, longest); }))
    return finished(mask, std::ssize(mask.mask));
  item::IndexTensor index;
  fields.required("indices", [&](const Json& j) { index.indices = to_integers(j, longest); });
  fields.optional("dtype", [&](const Json& j) {
    index.type = to_index_type(j);
    if (!holds(index.type, index.indices))
      throw BadValue(excerpt(j) + " does not hold every entry");
  });
  return finished(index, std::ssize(index.indices));
}

}  // namespace

Bits to_element(const Json& json, Dtype dtype) {
  if (json.is_number()) return number_as_element(json, dtype);
  if (json.is_boolean() && dtype == Dtype::boolean) return {json == true ? 1U : 0U};
  const std::string_view text = json.is_string() ? std::string_view(to_text(json)) : "";
  const bool is_hex = text.size() > 2 && (text.starts_with("0x") || text.starts_with("0X")) &&
                      text.find_first_not_of("0123456789abcdefABCDEF", 2) == text.npos;
  if (!is_hex) {
    throw BadValue(fmt::format(R"({} is not a number, or {} bits such as "{}")", excerpt(json),
                               8 * width_of(dtype), hex_of(dtype, element_for(dtype, 1.f))));
  }
  if (text.size() - 2 > 2 * width_of(dtype)) {
    throw BadValue(fmt::format("{} is too wide for {}, which has {} bits", excerpt(json),
                               name_of(dtype), 8 * width_of(dtype)));
  }
  Bits bits;
  const char* const end = text.data() + text.size();
  const char* const middle = end - std::min<std::size_t>(text.size() - 2, 16);
  std::from_chars(middle, end, bits.low, 16);
  std::from_chars(text.data() + 2, middle, bits.high, 16);
  if (!is_element(dtype, bits)) throw BadValue(excerpt(json) + " is not a bool, which is 0 or 1");
  return bits;
}

F32 to_value(const Json& json, Encoding& encoding) {
  if (const auto cell = encoding.list(to_element(json, encoding.dtype()))) return *cell;
  throw BadValue(fmt::format("a case of {} is past the limit of {} listed values",
                             name_of(encoding.dtype()), Encoding::most_listed));
}

Ints to_integers(const Json& json, std::size_t longest) {
  Ints integers;
  for (const Json& entry : to_array(json, longest)) integers.push_back(to_integer(entry));
  return integers;
}

Values to_values(const Json& json, Int max_cells, Encoding& encoding) {
  if (!json.is_object()) {
    std::vector<F32> cells;
    for (const Json& entry : to_array(json, max_cells)) cells.push_back(to_value(entry, encoding));
    return cells;
  }
  Recipe recipe;
  Fields fields(json);
  fields.required("pattern", [&](const Json& j) {
    recipe.pattern = static_cast<Recipe::Pattern>(place_among(Recipe::pattern_names, j));
  });
  fields.required("count", [&](const Json& j) {
    recipe.count = to_integer(j, 0);
    if (recipe.count > max_cells) {
      throw BadValue(fmt::format("{} is past the cell budget of {}", recipe.count, max_cells));
    }
  });
  const bool is_constant = recipe.pattern == Recipe::Pattern::constant;
  fields.optional("seed", [&](const Json& j) {
    // A constant's seed is its bits, of which there may be more than a number holds.
    const Json bits =
        j.is_string() && is_constant ? j : Json(fmt::format("{:#x}", to_integer(j, 0, u32_max)));
    Encoding plain;
    recipe.seed = to_value(bits, is_constant ? encoding : plain).bits();
  });
  fields.optional("without", [&](const Json& j) { recipe.without = to_specials(j); });
  fields.finish();
  return recipe;
}

Mask to_mask(const Json& json, std::size_t longest) {
  Mask mask;
  for (const Json& entry : to_array(json, longest)) mask.push_back(to_flag(entry) ? 1 : 0);
  return mask;
}

Subscript to_subscript(const Json& json, std::size_t longest) {
  Subscript items;
  for (const Json& entry : to_array(json, longest_list)) items.push_back(to_item(entry, longest));
  return items;
}

PickItems to_pick_items(const Json& json, std::size_t longest) {
  PickItems items;
  for (const Json& entry : to_array(json, longest_list))
    items.push_back(to_pick_item(entry, longest));
  return items;
}

IndexType to_index_type(const Json& json) {
  return static_cast<IndexType>(place_among(index_type_names, json));
}

PadMode to_pad_mode(const Json& json) {
  return static_cast<PadMode>(place_among(pad_mode_names, json));
}

}  // namespace tensorlaws::detail
