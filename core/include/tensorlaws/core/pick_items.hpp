#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <variant>
#include <vector>

#include <tensorlaws/core/arguments.hpp>

// The items of a `pick` or a `put`: those of a subscript, with tensors for its lists and masks.
namespace tensorlaws {

/// The element type of an index. It holds every entry, and changes no result.
enum class IndexType { i64, i32, i16, i8, u8 };

/// How an adapter should lay an index or a mask out in memory. It changes no result.
enum class IndexLayout {
  dense,
  column_major,
  reversed,   ///< every stride is negative
  gappy,      ///< every other cell of a parent, along the last axis
  broadcast,  ///< a stride of 0 along each axis where the entries do not change
};

namespace item {

/// Positions along one axis, as a tensor of shape `dims` in row-major order.
struct IndexTensor {
  Ints dims;
  Ints indices;
  IndexType type = IndexType::i64;
  IndexLayout layout = IndexLayout::dense;
};

/// The true cells among as many axes as `dims` has, in row-major order.
struct MaskTensor {
  Ints dims;
  Mask mask;
  IndexLayout layout = IndexLayout::dense;
};

}  // namespace item

using PickItem = std::variant<Int, item::Slice, item::IndexTensor, item::MaskTensor, item::NewAxis,
                              item::Ellipsis>;
using PickItems = std::vector<PickItem>;

namespace detail {

inline constexpr std::array<std::string_view, 5> index_type_names{"i64", "i32", "i16", "i8", "u8"};
inline constexpr std::array<std::string_view, 5> index_layout_names{
    "dense", "column_major", "reversed", "gappy", "broadcast"};

constexpr std::string_view name_of(IndexType type) {
  return index_type_names.at(static_cast<std::size_t>(type));
}
constexpr std::string_view name_of(IndexLayout layout) {
  return index_layout_names.at(static_cast<std::size_t>(layout));
}

/// Whether `type` holds every entry of `indices`.
bool holds(IndexType type, const Ints& indices);

/// The shape of an index or a mask. Null for any other item.
const Ints* dims_of(const PickItem& one);

/// How many axes of the input `one` takes. An ellipsis counts as none.
std::size_t axes_taken(const PickItem& one);
std::size_t axes_taken(const PickItems& items);

/// Whether `one` is an index or a mask of rank 1 or more.
bool has_axes(const PickItem& one);

/// Whether the axes of the indices go elsewhere if each integer is applied first, as in PyTorch.
bool integers_move_the_indices(const PickItems& items, std::size_t rank);
/// Whether they go elsewhere without an ellipsis that stands for no axis.
bool an_idle_ellipsis_moves_the_indices(const PickItems& items, std::size_t rank);

/// The same request. It differs only where an integer stands apart from the list or the mask.
PickItems as_pick_items(const Subscript& items);

}  // namespace detail
}  // namespace tensorlaws
