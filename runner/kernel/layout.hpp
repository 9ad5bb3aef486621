#pragma once

#include <array>
#include <optional>
#include <span>

#include <tensorlaws/core/kernel_terms.hpp>

#include "runner/cases/kernel_draw.hpp"

// Where twists put the cells of a tensor.
namespace tensorlaws::detail {

/// A plain tensor starts at a multiple of this many bytes, as allocators have it.
inline constexpr Int plain_alignment = 64;

/// The bytes that an offset is an odd multiple of. 1 stands for one element.
inline constexpr std::array<Int, 3> offset_grains{1, 16, 32};

struct TensorSpec {
  TensorRole role = TensorRole::input;
  Ints dims = {};
  Element element = {};
  TensorOptions options = {};
  /// Its cells may be made equal along an axis.
  bool may_repeat = false;
};

/// A kind of twist has variants: one for each axis, or for an offset each of `offset_grains`.
Int variant_of(const Twist& twist);

/// For each kind that is drawn, a bit for each variant that the preconditions allow.
using AllowedTwists = std::array<unsigned, drawn_twist_kinds>;
AllowedTwists allowed_twists(const TensorSpec& spec);
bool allows(const TensorSpec& spec, const Twist& twist);

bool is_far(const Twist& twist);

/// For a twist of the strides. On an axis of extent 1 it changes only a stride.
bool moves_a_cell(const Twist& twist, const Ints& dims);

/// Strides and offsets count elements from the kernel's pointer.
struct KernelLayout {
  /// As the kernel sees them, with any rows of a far pool.
  Ints dims;
  Ints strides = {};
  Int pool_rows = 0;
  /// The offset of the model's first cell.
  Int first = 0;
  /// The cells lie from `lowest` up to, but not at, `end`.
  Int lowest = 0;
  Int end = 0;
  /// The pointer is a multiple of `alignment` bytes, and where it can be `shift` past a page.
  Int alignment = plain_alignment;
  Int shift = 0;
  bool is_far = false;
};

/// None if the twists do not fit the shape. `twins_pool_rows` is for a tensor that is like another.
std::optional<KernelLayout> layout_of(const TensorSpec& spec, std::span<const Twist> twists,
                                      Int twins_pool_rows = 0);

/// The offset of each cell, in row-major order.
Ints offsets_of(const Ints& dims, const Ints& strides, Int first = 0);

}  // namespace tensorlaws::detail
