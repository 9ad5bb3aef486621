#include "runner/cases/profile_json.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <tensorlaws/core/special_values.hpp>

#include "runner/cases/argument_reader.hpp"
#include "runner/cases/setup_json.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Int highest_rank = 64;
constexpr std::array<std::string_view, 3> alias_names{"never", "may", "always"};

std::array<std::pair<std::string_view, Profile>, 3> named_profiles() {
  return {{{"spec", Profile::spec()}, {"wide", Profile::wide()}, {"views", Profile::views()}}};
}

void for_each_number(auto& profile, auto field) {
  field("min_rank", profile.min_rank);
  field("max_rank", profile.max_rank);
  field("min_argument", profile.min_argument);
  field("max_argument", profile.max_argument);
}

void for_each_flag(auto& profile, auto field) {
  field("empty_tensors", profile.empty_tensors);
  field("negative_positions", profile.negative_positions);
  field("negative_steps", profile.negative_steps);
  field("inferred_extent", profile.inferred_extent);
  field("invalid_requests", profile.invalid_requests);
  field("overlapping_assign", profile.overlapping_assign);
  field("error_codes", profile.error_codes);
  field("negative_indices", profile.negative_indices);
  for (const ValueField& values : value_fields) field(values.name, profile.*values.allowed);
  field("huge_empty_shapes", profile.huge_empty_shapes);
  field("integers_as_indices", profile.integers_as_indices);
  field("changing_shapes", profile.changing_shapes);
}

void for_each_limit(auto& limits, auto field) {
  field("rank", limits.rank);
  field("extent", limits.extent);
  field("elements", limits.elements);
}

Alias alias_from_json(const Json& json) {
  const auto* name = std::ranges::find(alias_names, to_text(json));
  if (name == alias_names.end()) throw BadValue(excerpt(json) + " is not never, may or always");
  return static_cast<Alias>(name - alias_names.begin());
}

Aliasing aliasing_from_json(const Json& json) {
  if (json.is_string()) return Aliasing::all(alias_from_json(json));
  Aliasing aliasing;
  Fields fields(json);
  for (const Op& op : blank_ops()) {
    if (const auto entry = sharing_of(op).entry) {
      fields.optional(name_of(op), [&](const Json& j) { aliasing.*entry = alias_from_json(j); });
    }
  }
  fields.finish();
  return aliasing;
}

Limits limits_from_json(const Json& json) {
  Limits limits;
  Fields fields(json);
  for_each_limit(limits, [&](std::string_view name, std::optional<Int>& limit) {
    fields.optional(name, [&](const Json& j) { limit = to_integer(j, name == "rank" ? 0 : 1); });
  });
  fields.finish();
  return limits;
}

}  // namespace

Profile profile_from_json(const Json& json) {
  Setups unused;
  return profile_from_json(json, unused);
}

Profile profile_from_json(const Json& json, Setups& setups) {
  if (json.is_string()) {
    for (const auto& [name, profile] : named_profiles()) {
      if (json == name) return profile;
    }
    throw BadValue(excerpt(json) + " is not spec, wide, views or an object");
  }
  Profile profile;
  Fields fields(json);
  for_each_number(profile, [&](std::string_view name, Int& number) {
    fields.optional(name, [&](const Json& j) { number = to_integer(j); });
  });
  for_each_flag(profile, [&](std::string_view name, bool& flag) {
    fields.optional(name, [&](const Json& j) { flag = to_flag(j); });
  });
  fields.optional("wide_pads", [&](const Json& j) {
    if (!j.is_null()) profile.wide_pads = to_flag(j);
  });
  fields.optional("index_dtypes", [&](const Json& j) {
    profile.index_dtypes.clear();
    for (const Json& name : to_array(j, longest_list))
      profile.index_dtypes.push_back(to_index_type(name));
    if (j.empty()) throw BadValue("it needs at least one type");
  });
  fields.optional("limits", [&](const Json& j) { profile.limits = limits_from_json(j); });
  fields.optional("aliasing", [&](const Json& j) { profile.aliasing = aliasing_from_json(j); });
  fields.optional("dtypes", [&](const Json& j) { setups.dtypes = to_dtypes(j); });
  fields.optional("options", [&](const Json& j) { setups.options = to_option_lists(j); });
  fields.finish();
  if (profile.min_rank < 0 || profile.min_rank > profile.max_rank ||
      profile.max_rank > highest_rank) {
    throw BadValue("the ranks must satisfy 0 <= min_rank <= max_rank <= 64");
  }
  if (profile.min_argument > 0 || profile.max_argument < 1) {
    throw BadValue("the range from min_argument to max_argument must hold 0 and 1");
  }
  return profile;
}

Json profile_to_json(const Profile& profile, const Setups& setups) {
  const bool varies = setups.dtypes != Setups().dtypes || !setups.options.empty();
  for (const auto& [name, named] : named_profiles()) {
    if (profile == named && !varies) return name;
  }
  // Every field is written, so that a file means the same whatever the defaults become.
  Json json;
  const auto put = [&](std::string_view name, auto value) { json[std::string(name)] = value; };
  for_each_number(profile, put);
  for_each_flag(profile, put);
  json["wide_pads"] = profile.wide_pads ? Json(*profile.wide_pads) : Json();
  json["index_dtypes"] = Json::array();
  for (const IndexType type : profile.index_dtypes) json["index_dtypes"].push_back(name_of(type));
  for_each_limit(profile.limits, [&](const char* name, std::optional<Int> limit) {
    if (limit) json["limits"][name] = *limit;
  });
  for (const Op& op : blank_ops()) {
    if (const auto entry = sharing_of(op).entry) {
      json["aliasing"][std::string(name_of(op))] =
          alias_names.at(static_cast<std::size_t>(profile.aliasing.*entry));
    }
  }
  if (!varies) return json;
  for (const Dtype dtype : setups.dtypes) json["dtypes"].push_back(name_of(dtype));
  for (const auto& [name, choices] : setups.options) {
    for (const Choice& choice : choices) json["options"][name].push_back(parsed(choice.value));
  }
  return json;
}

}  // namespace tensorlaws::detail
