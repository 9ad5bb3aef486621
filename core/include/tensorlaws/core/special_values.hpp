#pragma once

#include <array>
#include <string_view>

#include <tensorlaws/core/program.hpp>

// Which special values a program holds, and how it is kept clear of some.

namespace tensorlaws::detail {

/// A field of a profile that can rule out some values.
struct ValueField {
  std::string_view name;
  bool Profile::* allowed;
  Specials values;
};

inline constexpr std::array<ValueField, 3> value_fields{{
    {"nans", &Profile::nans, specials::nans},
    {"negative_zero", &Profile::negative_zero, specials::negative_zero},
    {"subnormals", &Profile::subnormals, specials::subnormals},
}};

Specials ruled_out_by(const Profile& profile);

/// The special values that `op` brings into a program.
Specials specials_in(const Op& op, const Encoding& encoding);

/// Puts normal numbers in the place of the values that `profile` rules out. Arithmetic may quiet a
/// NaN or flush a subnormal, so a program with a `pointwise` is left with normal numbers alone.
void suit_values(Program& program, const Profile& profile);

}  // namespace tensorlaws::detail
