#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <vector>

#include <rapidcheck.h>

#include <tensorlaws/core/arguments.hpp>
#include <tensorlaws/core/f32.hpp>
#include <tensorlaws/core/limits.hpp>
#include <tensorlaws/core/pick_items.hpp>

// RapidCheck generators that are aimed at the places where layout code breaks. Each builds its
// value and never discards. One that has no value to give throws `std::invalid_argument`.
namespace tensorlaws::gen {

/// The bounds on a generated shape. Each is inclusive.
struct ShapeOptions {
  Int min_rank = 0;
  Int max_rank = 4;
  /// Only an empty shape has extents above `max_cells`.
  Int max_extent = 0xffff'ffff;
  Int max_cells = 4096;
  /// Whether an extent may be 0.
  bool empty_tensors = true;
};

/// Scalars, zero and unit extents, tile edges, one long axis, and huge extents beside a zero.
/// Shrinks by dropping an axis, then by lowering an extent, and stays within `options`.
rc::Gen<Ints> shape(ShapeOptions options = {});

/// Every class of bit pattern: full significands, both zeros, subnormals, infinities, and quiet
/// and signalling NaNs with payloads. Shrinks to +0.0, to 1, then by clearing bits.
rc::Gen<F32> value();

/// The cells for a tensor of shape `dims`, derived from one seed. Shrinks to 1, 2, 3 and so on.
rc::Gen<std::vector<F32>> values(const Ints& dims);

/// An index below the count of `dims`, often at an end. Shrinks towards 0.
rc::Gen<std::uint32_t> flat_index(const Ints& dims);

/// Any `U32`, aimed at the padding of `dims` and at indices that wrap. Shrinks towards 0.
rc::Gen<std::uint32_t> raw_index(const Ints& dims);

/// A coordinate within `dims`. Shrinks each component towards 0.
rc::Gen<Ints> coordinate(const Ints& dims);

/// A shape with the count of `dims`, within the ranks and extents of `options`. Shrinks by merging
/// neighbouring axes.
rc::Gen<Ints> equal_count_target(const Ints& dims, ShapeOptions options = {});

/// Seldom the identity. Shrinks by undoing an inversion.
rc::Gen<Ints> permutation(std::size_t rank);

/// Two shapes of equal count.
struct Reshape {
  Ints input;
  Ints target;
};

/// Shrinks both together, which a target drawn after its input does not.
rc::Gen<Reshape> reshape(ShapeOptions options = {});

/// A shape, and a permutation of its axes.
struct Permute {
  Ints input;
  Ints axes;
};

/// Shrinks by dropping an axis from both, lowering an extent, or undoing an inversion.
rc::Gen<Permute> permute(ShapeOptions options = {});

/// Python's `start:stop:step`.
struct Slice {
  std::optional<Int> start;
  std::optional<Int> stop;
  Int step = 1;
};

/// Bounds that are absent, inside, outside or extreme, and a step other than 0. Shrinks by leaving
/// a bound out, or by moving a number towards 0.
rc::Gen<Slice> slice(Int extent);

/// What a list of `indices` may hold.
struct IndexOptions {
  /// The bounds on its length, each inclusive.
  Int min_count = 0;
  Int max_count = 64;
  /// Whether no position comes twice, as in a `scatter` or a `replace`.
  bool distinct = false;
  /// Whether an entry may count from the end.
  bool negative = false;
};

/// Positions along an axis of `extent` cells: sorted, consecutive, repeated or reversed, or nearly
/// so. Shrinks by dropping entries, then by moving one towards 0.
rc::Gen<Ints> indices(Int extent, IndexOptions options = {});

/// `count` entries: all true, none, one, long runs, or noise. Shrinks by clearing entries.
rc::Gen<Mask> mask(Int count);

/// A valid subscript for a tensor of shape `dims`, with items of every kind. No list in it names a
/// position twice if `distinct` is set. New axes never take the result past rank 4, the spec's
/// limit, or past the rank of `dims` if that is higher. Shrinks by dropping items and entries, and
/// by moving a number towards 0.
rc::Gen<Subscript> subscript(const Ints& dims, bool distinct = false);

/// Valid items of a `pick` on a tensor of shape `dims`, with indices and masks of every type and
/// layout. With `distinct` they name no place twice, as a `put` needs. Their rank and their
/// shrinking are as for `subscript`.
rc::Gen<PickItems> pick_items(const Ints& dims, bool distinct = false);

/// The cells that a `pad` adds on each side of each axis.
struct Widths {
  Ints before;
  Ints after;
};

/// Valid widths for a tensor of shape `dims`, often where `mode` turns. Only with `wide` does a
/// `reflect` or a `wrap` go round more than once. Shrinks each width towards 0.
rc::Gen<Widths> widths(const Ints& dims, PadMode mode = PadMode::constant, bool wide = false);

// Requests with one thing broken, such as a product that wraps to the right count. A few are still
// valid: ask the reference. Each shrinks by dropping an entry, or by moving one towards 0.
rc::Gen<Ints> nearly_valid_shape(const Limits& limits = spec_limits);
rc::Gen<Ints> nearly_valid_target(const Ints& dims);
rc::Gen<Ints> nearly_valid_permutation(std::size_t rank);
rc::Gen<Ints> nearly_valid_coordinate(const Ints& dims);

// How RapidCheck prints a counterexample.
std::ostream& operator<<(std::ostream& out, const Reshape& reshape);
std::ostream& operator<<(std::ostream& out, const Permute& permute);
std::ostream& operator<<(std::ostream& out, const Slice& slice);
std::ostream& operator<<(std::ostream& out, const Widths& widths);

}  // namespace tensorlaws::gen

namespace tensorlaws::item {

/// How RapidCheck prints an item: as Python would.
void showValue(const SubscriptItem& one,
               std::ostream& out);                       // NOLINT(readability-identifier-naming)
void showValue(const PickItem& one, std::ostream& out);  // NOLINT(readability-identifier-naming)

}  // namespace tensorlaws::item
