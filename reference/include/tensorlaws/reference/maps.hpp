#pragma once

#include <functional>
#include <optional>

#include <tensorlaws/core/arguments.hpp>
#include <tensorlaws/core/error.hpp>
#include <tensorlaws/core/limits.hpp>
#include <tensorlaws/core/pick_items.hpp>
#include <vector>

// The operations of layout.hpp and moves.hpp on shapes alone, for tensors too large to hold.
// `input` is a shape.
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

Result<Map> index_select(const Ints& input, Int axis, const Ints& indices,
                         const Limits& limits = no_limits);
Result<Map> gather(const Ints& input, Int axis, const Ints& dims, const Ints& indices,
                   const Limits& limits = no_limits);
Result<Map> subscript(const Ints& input, const Subscript& items, const Limits& limits = no_limits);
Result<Map> pick(const Ints& input, const PickItems& items, const Limits& limits = no_limits);
Result<std::vector<Map>> split(const Ints& input, Int axis, const Ints& sizes,
                               const Limits& limits = no_limits);
Result<Map> tile(const Ints& input, const Ints& counts, const Limits& limits = no_limits);
Result<Map> repeat(const Ints& input, Int axis, const Ints& counts,
                   const Limits& limits = no_limits);
Result<Map> roll(const Ints& input, Int axis, Int shift);

/// These say where each cell of `source` goes. The result has the shape `input`.
Result<Map> scatter(const Ints& input, Int axis, const Ints& indices, const Ints& source);
Result<Map> replace(const Ints& input, const Subscript& items, const Ints& source,
                    const Limits& limits = no_limits);

/// Where each cell of `source` goes, once that is broadcast to the `dims` of this map.
Result<Map> put(const Ints& input, const PickItems& items, const Ints& source,
                const Limits& limits = no_limits);

/// A cell of one of several inputs.
struct Cell {
  std::size_t input = 0;
  Ints at;
};

/// As `Map`, for a result whose cells come from several inputs. No cell stands for the constant.
struct Mix {
  Ints dims;
  std::function<std::optional<Cell>(const Ints&)> source;
};

Result<Mix> concat(const std::vector<Ints>& inputs, Int axis, const Limits& limits = no_limits);
Result<Mix> stack(const std::vector<Ints>& inputs, Int axis, const Limits& limits = no_limits);
Result<Mix> pad(const Ints& input, const Ints& before, const Ints& after, PadMode mode,
                const Limits& limits = no_limits);
Result<Mix> where(const Ints& input, const Mask& mask, const Ints& other);
Result<Mix> triangle(const Ints& input, bool upper, Int diagonal);

/// These keep the cells in order, so the result's shape says it all.
Result<Ints> reshape(const Ints& input, const Ints& dims, const Limits& limits = no_limits);
Result<Ints> squeeze(const Ints& input, Int axis);
Result<Ints> unsqueeze(const Ints& input, Int axis, const Limits& limits = no_limits);

}  // namespace tensorlaws::reference::maps
