#pragma once

#include <tensorlaws/core/arguments.hpp>
#include <tensorlaws/core/values.hpp>

#include "runner/support/json.hpp"

// Each kind of argument, from its JSON. Each throws a `BadValue`.
namespace tensorlaws::detail {

/// For a list that goes by axes. One that goes by cells may be as long as a tensor.
inline constexpr std::size_t longest_list = 1'024;
inline constexpr Int u32_max = 0xffff'ffff;

F32 to_value(const Json& json);
Values to_values(const Json& json, Int max_cells);
Ints to_integers(const Json& json, std::size_t longest = longest_list);
Mask to_mask(const Json& json, std::size_t longest);
Subscript to_subscript(const Json& json, std::size_t longest);
PadMode to_pad_mode(const Json& json);

}  // namespace tensorlaws::detail
