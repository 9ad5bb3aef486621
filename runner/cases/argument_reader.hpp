#pragma once

#include <tensorlaws/core/arguments.hpp>
#include <tensorlaws/core/encoding.hpp>
#include <tensorlaws/core/pick_items.hpp>
#include <tensorlaws/core/values.hpp>

#include "runner/support/json.hpp"

// Each kind of argument, from its JSON. Each throws a `BadValue`.
namespace tensorlaws::detail {

/// For a list that goes by axes. One that goes by cells may be as long as a tensor.
inline constexpr std::size_t longest_list = 1'024;
inline constexpr Int u32_max = 0xffff'ffff;

Bits to_element(const Json& json, Dtype dtype);
/// These two list their elements in `encoding`.
F32 to_value(const Json& json, Encoding& encoding);
Values to_values(const Json& json, Int max_cells, Encoding& encoding);

Ints to_integers(const Json& json, std::size_t longest = longest_list);
Mask to_mask(const Json& json, std::size_t longest);
Subscript to_subscript(const Json& json, std::size_t longest);
PickItems to_pick_items(const Json& json, std::size_t longest);
IndexType to_index_type(const Json& json);
PadMode to_pad_mode(const Json& json);

}  // namespace tensorlaws::detail
