#include "runner/cases/kernel_json.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "generators/draw/draw.hpp"
#include "runner/cases/argument_reader.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t any_length = std::numeric_limits<std::size_t>::max();

Ints to_entries(const Json& json) {
  Ints list;
  for (const Json& entry : to_array(json, any_length)) list.push_back(to_integer(entry));
  return list;
}

template <class Value>
ByName<Value> to_by_name(const Json& json, auto to_value) {
  if (!json.is_object()) throw BadValue(excerpt(json) + " is not an object");
  ByName<Value> entries;
  for (const auto& entry : json.items()) entries.emplace_back(entry.key(), to_value(entry.value()));
  return entries;
}

template <class Value>
Json by_name_to_json(const ByName<Value>& entries) {
  Json object = Json::object();
  for (const auto& [name, value] : entries) object[name] = value;
  return object;
}

bool is_well_formed(const Twist& twist) {
  const Ints& by = twist.by;
  const auto are_within = [&](Int low, Int high) {
    return std::ranges::all_of(by, [&](Int n) { return n >= low && n <= high; });
  };
  switch (twist.kind) {
    case TwistKind::offset:
      return by.size() == 2 && are_within(1, 32) && (by[0] == 1 || by[0] % 16 == 0);
    case TwistKind::gaps:
      return (by.size() == 1 || by.size() == 2) && are_within(1, 4096);
    case TwistKind::step:
      return by.size() == 1 && are_within(1, 4096);
    case TwistKind::swapped:
      return std::ranges::is_permutation(by, identity(twist.axis + 1));
    case TwistKind::reversed:
    case TwistKind::broadcast:
      return by.empty();
    case TwistKind::far_stride:
    case TwistKind::far_pool:
      return by.size() == 1 && are_within(31, 32);
    case TwistKind::strides:
      return by.size() <= highest_kernel_rank && are_within(-u32_max, u32_max);
  }
  return false;
}

}  // namespace

Json twist_to_json(const Twist& twist) {
  Json json{{"kind", twist_names.at(static_cast<std::size_t>(twist.kind))},
            {"tensor", twist.tensor},
            {"axis", twist.axis}};
  if (!twist.by.empty()) json["by"] = twist.by;
  return json;
}

Json kernel_to_json(const KernelDraw& draw) {
  Json json{{"test", draw.test},
            {"check", draw.check},
            {"seed", draw.seed},
            {"integers", by_name_to_json(draw.integers)}};
  if (!draw.choices.empty()) json["choices"] = by_name_to_json(draw.choices);
  if (!draw.lists.empty()) json["lists"] = by_name_to_json(draw.lists);
  for (const Twist& twist : draw.twists) json["twists"].push_back(twist_to_json(twist));
  if (draw.values)
    json["values"] = Recipe::pattern_names.at(static_cast<std::size_t>(*draw.values));
  if (!draw.cells.empty()) json["cells"] = draw.cells;
  if (!draw.tensors.empty()) json["tensors"] = by_name_to_json(draw.tensors);
  return json;
}

Twist to_twist(const Json& json) {
  Twist twist;
  Fields fields(json);
  fields.required("kind", [&](const Json& j) {
    twist.kind = static_cast<TwistKind>(place_among(twist_names, j));
  });
  fields.required("tensor", [&](const Json& j) { twist.tensor = to_text(j); });
  fields.optional("axis",
                  [&](const Json& j) { twist.axis = to_integer(j, 0, highest_kernel_rank - 1); });
  fields.optional("by", [&](const Json& j) { twist.by = to_entries(j); });
  fields.finish();
  if (!is_well_formed(twist))
    throw BadValue(fmt::format("\"by\" does not suit the kind {}", excerpt(json["kind"])));
  return twist;
}

KernelDraw to_kernel_draw(const Json& json) {
  KernelDraw draw;
  Fields fields(json);
  fields.required("test", [&](const Json& j) { draw.test = to_text(j); });
  fields.optional("check", [&](const Json& j) { draw.check = to_integer(j, 1); });
  fields.optional("seed", [&](const Json& j) {
    draw.seed = static_cast<std::uint32_t>(to_integer(j, 0, u32_max));
  });
  fields.required("integers", [&](const Json& j) {
    draw.integers = to_by_name<Int>(j, [](const Json& one) { return to_integer(one); });
  });
  fields.optional("choices",
                  [&](const Json& j) { draw.choices = to_by_name<std::string>(j, to_text); });
  fields.optional("tensors",
                  [&](const Json& j) { draw.tensors = to_by_name<std::string>(j, to_text); });
  fields.optional("lists", [&](const Json& j) { draw.lists = to_by_name<Ints>(j, to_entries); });
  fields.optional("twists", [&](const Json& list) {
    for (const Json& j : to_array(list, most_draws_of_a_kind)) draw.twists.push_back(to_twist(j));
  });
  fields.optional("values", [&](const Json& j) {
    draw.values = static_cast<Recipe::Pattern>(place_among(Recipe::pattern_names, j));
  });
  fields.optional("cells", [&](const Json& list) {
    for (const Json& j : to_array(list, any_length))
      draw.cells.push_back(to_integer(j, 0, u32_max));
  });
  fields.finish();
  return draw;
}

}  // namespace tensorlaws::detail
