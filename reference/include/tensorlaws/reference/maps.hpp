#pragma once

#include <functional>
#include <optional>

#include <tensorlaws/core/error.hpp>
#include <tensorlaws/core/limits.hpp>

// The operations of layout.hpp on a shape alone, for tensors too large to hold. `input` is a shape.
namespace tensorlaws::reference::maps {

/// The shape of a result, and for each of its coordinates the input's that it reads.
struct Map {
  Ints dims;
  std::function<Ints(const Ints&)> source;
};

Result<Map> permute(const Ints& input, const Ints& axes);
Result<Map> transpose(const Ints& input, Int a, Int b);
Result<Map> broadcast_to(const Ints& input, const Ints& dims, const Limits& limits = no_limits);
Result<Map> slice(const Ints& input, Int axis, std::optional<Int> start, std::optional<Int> stop,
                  Int step);
Result<Map> narrow(const Ints& input, Int axis, Int start, Int length,
                   const Limits& limits = no_limits);
Result<Map> select(const Ints& input, Int axis, Int index);
Result<Map> flip(const Ints& input, Int axis);

/// These keep the cells in order, so the result's shape says it all.
Result<Ints> reshape(const Ints& input, const Ints& dims, const Limits& limits = no_limits);
Result<Ints> squeeze(const Ints& input, Int axis);
Result<Ints> unsqueeze(const Ints& input, Int axis, const Limits& limits = no_limits);

}  // namespace tensorlaws::reference::maps
