#include "runner/cases/argument_reader.hpp"

#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tensorlaws::detail {
namespace {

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

}  // namespace

F32 to_value(const Json& json) {
  if (json.is_number()) return static_cast<float>(json.get<double>());
  const std::string_view text = json.is_string() ? std::string_view(to_text(json)) : "";
  if (text.size() > 2 && text.size() <= 10 && (text.starts_with("0x") || text.starts_with("0X"))) {
    std::uint32_t bits = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data() + 2, end, bits, 16).ptr == end) return F32::from_bits(bits);
  }
  throw BadValue(excerpt(json) + " is not a number, or 32 bits such as \"0x7fc00000\"");
}

Ints to_integers(const Json& json, std::size_t longest) {
  Ints integers;
  for (const Json& entry : to_array(json, longest)) integers.push_back(to_integer(entry));
  return integers;
}

Values to_values(const Json& json, Int max_cells) {
  if (!json.is_object()) {
    std::vector<F32> cells;
    for (const Json& entry : to_array(json, max_cells)) cells.push_back(to_value(entry));
    return cells;
  }
  Recipe recipe;
  Fields fields(json);
  fields.required("pattern", [&](const Json& j) {
    const auto pattern = pattern_named(to_text(j));
    if (!pattern) {
      throw BadValue(
          fmt::format("{} is not one of {}", excerpt(j), fmt::join(Recipe::pattern_names, ", ")));
    }
    recipe.pattern = *pattern;
  });
  fields.required("count", [&](const Json& j) {
    recipe.count = to_integer(j, 0);
    if (recipe.count > max_cells) {
      throw BadValue(fmt::format("{} is past the cell budget of {}", recipe.count, max_cells));
    }
  });
  fields.optional("seed", [&](const Json& j) {
    recipe.seed = static_cast<std::uint32_t>(to_integer(j, 0, u32_max));
  });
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

PadMode to_pad_mode(const Json& json) {
  if (const auto mode = pad_mode_named(to_text(json))) return *mode;
  throw BadValue(
      fmt::format("{} is not one of {}", excerpt(json), fmt::join(pad_mode_names, ", ")));
}

}  // namespace tensorlaws::detail
