#pragma once

#include <array>
#include <set>
#include <string>
#include <string_view>

#include "runner/model/forecaster.hpp"

// What sets one request apart from others of its operation.
namespace tensorlaws::detail {

/// How far a request is from what people send every day. A failure on a lesser one matters more.
enum class RequestKind {
  everyday,
  edge,  ///< an empty tensor, a scalar, or a bound that is clamped
  invalid,
  extreme,  ///< a number far past any that the tensors call for
};

inline constexpr std::array<std::string_view, 4> request_kind_names{"everyday", "edge", "invalid",
                                                                    "extreme"};

RequestKind request_kind_of(const Step& step, const Forecast& forecast,
                            const std::vector<Ints>& inputs);
RequestKind request_kind_of(const Trial& trial, std::size_t step);

/// The greatest of its steps'.
RequestKind request_kind_of(const Trial& trial);

/// The shapes of the tensors that `step` takes.
std::vector<Ints> inputs_of(const Trial& trial, std::size_t step);

/// Such as "backward step". Known findings hold these names, so none is ever changed.
using Traits = std::set<std::string>;

/// Those that make the request unusual.
Traits traits_of(const Trial& trial, std::size_t step, const Profile& profile);

/// Those, and the many that plain requests have too, such as "last axis" or "shift past 16".
Traits all_traits_of(const Trial& trial, std::size_t step, const Profile& profile);

/// For a huge trial, such as "at least 2^31 cells". With `with_lesser`, all that those imply too.
Traits huge_traits_of(const Trial& trial, bool with_lesser);

/// "type i64" and "option chunk=3". A setup has those that are not its plainest.
std::string trait_of(Dtype dtype);
std::string trait_of(const Choice& choice);
Traits traits_of(const Setup& setup);

/// One that is wanted may offer a choice, as "type i8 or type u8" does.
bool has_all(const Traits& held, const Traits& wanted);

/// Whether `trait` is about the type or an option.
bool is_of_the_setup(const std::string& trait);

/// Past 8 by 8 in two axes, or past 64 in one.
bool is_past_a_tile(const Ints& dims);

}  // namespace tensorlaws::detail
