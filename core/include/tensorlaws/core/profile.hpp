#pragma once

#include <limits>
#include <optional>
#include <vector>

#include <tensorlaws/core/limits.hpp>
#include <tensorlaws/core/pick_items.hpp>

namespace tensorlaws {

/// Whether a result shares its cells with its input. A step that `may` shares all or none.
enum class Alias { never, may, always };

/// `Alias`, for each operation that can be a view. Every other makes a copy.
struct Aliasing {
  Alias clone = Alias::never;
  Alias reshape = Alias::may;
  Alias permute = Alias::may;
  Alias transpose = Alias::may;
  Alias broadcast_to = Alias::may;
  Alias slice = Alias::may;
  Alias narrow = Alias::may;
  Alias select = Alias::may;
  Alias squeeze = Alias::may;
  Alias unsqueeze = Alias::may;
  Alias flip = Alias::may;
  Alias split = Alias::may;
  /// With a list or a mask, a subscript is always a copy.
  Alias subscript = Alias::may;
  Alias exchange = Alias::may;

  /// `alias` for every operation but `clone` and `exchange`.
  static Aliasing all(Alias alias);

  friend bool operator==(const Aliasing&, const Aliasing&) = default;
};

/// A library's conventions: which requests it is sent, and what it owes in return. The defaults
/// are what an adapter gets when it declares none.
struct Profile {
  /// The ranks of the tensors that are made.
  Int min_rank = 0;
  Int max_rank = 6;
  /// The range of every extent, position and step that is sent.
  Int min_argument = std::numeric_limits<Int>::min();
  Int max_argument = std::numeric_limits<Int>::max();

  bool empty_tensors = true;
  bool negative_positions = true;
  bool negative_steps = true;
  /// Whether a reshape is sent -1.
  bool inferred_extent = true;
  bool invalid_requests = true;
  /// Whether the target of an `assign` or a `put`, or a destination, might share cells with an
  /// input.
  bool overlapping_assign = false;

  /// Whether a refusal must carry the spec's code.
  bool error_codes = false;
  /// The limits that the library enforces. With none, it may refuse to transpose a scalar, and to
  /// make an empty shape whose other extents multiply past 2^31.
  Limits limits = no_limits;
  Aliasing aliasing = {};
  /// Whether an entry of an index list may be negative, if `negative_positions` allows it too.
  bool negative_indices = true;
  /// A `reflect` by the extent or more, and a `wrap` past the extent. True demands their cells, and
  /// false never sends them. Unset, a refusal is right too. Error codes count as true.
  std::optional<bool> wide_pads = {};

  /// Whether such values are sent, in the floating types.
  bool nans = true;
  bool negative_zero = true;
  bool subnormals = true;
  /// Whether an empty shape is sent whose other extents multiply past the cell budget.
  bool huge_empty_shapes = true;

  /// Whether an integer in a `pick` or a `put` counts as an index of rank 0, as in NumPy. If not,
  /// no request is sent where that matters.
  bool integers_as_indices = false;
  /// The types that an index in a `pick` or a `put` may have.
  std::vector<IndexType> index_dtypes = {IndexType::i64};
  /// Whether a compiled function is called again on inputs of other shapes.
  bool changing_shapes = true;

  /// The spec's limits and codes, and no sharing.
  static Profile spec();
  /// As `spec`, with the wide limits.
  static Profile wide();
  /// As `wide`, but `reshape` may share and every other operation except `clone` does.
  static Profile views();

  friend bool operator==(const Profile&, const Profile&) = default;
};

}  // namespace tensorlaws
