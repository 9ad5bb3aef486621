#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <tensorlaws/core/subject.hpp>

#include "generators/draw/dice.hpp"

namespace tensorlaws::detail {

/// How often a law's cases are large. Large ones take most of a run's time, except the `distant`,
/// which are small windows on large parents.
enum class SizeMix { light, normal, heavy, heaviest, distant, models };

struct ShapeNeeds {
  Int min_rank = 0;
  /// No extent is 0.
  bool occupied = false;
  /// Some extent is 1.
  bool unit_axis = false;
};

/// A way to arrive at a shape: `ops`, applied in order to a dense tensor of shape `parent`.
struct ViewChain {
  Ints parent;
  std::vector<Op> ops = {};
};

/// A shape, and a permutation that goes with it.
struct Conversion {
  Ints dims;
  Ints axes;
};

/// An operation whose other inputs are still to be made, and the shapes of those.
struct Request {
  Op op;
  std::vector<Ints> others = {};
};

/// Whether cells will be written to, which rules out a broadcast, or an index that comes twice.
enum class Use { read, write };

/// The parameters of one case. Each is built to suit the scope, and none is filtered. All the
/// shapes of a case are of one size, which is drawn first.
class Draw : public Dice {
 public:
  /// `size` is RapidCheck's, from 0 to 100. The lowest give only tiny shapes.
  Draw(std::uint64_t seed, int size, const Scope& scope, SizeMix sizes);

  /// For a case whose shapes have about `cells` cells, or are tiny for 0.
  Draw(std::uint64_t seed, const Scope& scope, Int cells);

  const Scope& scope() const { return scope_; }
  const Profile& profile() const { return scope_.profile; }
  /// The most cells that a tensor derived in this case should have.
  Int room() const { return room_; }
  /// Roughly the count of its shapes, or 0 for tiny ones.
  Int cells() const { return cells_; }
  /// Laws skip their second route to a result in larger cases: the reference checks the first.
  bool tiny() const { return cells_ == 0; }
  /// How many requests a case can afford: up to `most` when it is small, and one when large.
  Int repeats(Int most);

  // shapes.cpp
  Ints shape(ShapeNeeds needs = {});
  /// A few cells, whatever the size of the case.
  Ints tiny_shape(ShapeNeeds needs = {});
  /// One axis holds nearly all the cells.
  Ints long_shape();
  /// As `shape`, but now and then of the highest count that the scope allows.
  Ints shape_up_to_limit();
  /// Such as NHWC to NCHW, attention heads or a pixel shuffle, with the usual extents.
  Conversion conversion();
  /// A matrix that is nearly square, or above rank 2 a small batch of them.
  Ints matrices(Int axes);
  /// A few wide rows of a few channels, first or last, and at times a batch of those.
  Ints image();
  /// A small batch of a few channels, each a large row or matrix.
  Ints planes();
  /// For an operation that may make its input larger or pick from it: any of the shapes above, and
  /// at times a few cells in a case with room for many.
  Ints move_shape(ShapeNeeds needs = {});
  Ints equal_count(const Ints& dims);
  /// A shape that broadcasts to `dims`.
  Ints squashed(Ints dims);

  // draw.cpp
  F32 value();
  /// A value for many cells. Often one of the two zeros, of which only one is zeroed memory.
  F32 constant();
  Values values(const Ints& dims);
  Ints permutation(std::size_t rank);
  /// In `[0, count)`, and often at an end or beside a power of two.
  Int position(Int count);
  Ints coordinate(const Ints& dims);
  /// Often at the start or end of a row, where a division by the row's length goes wrong.
  Int flat_position(const Ints& dims);
  /// Any `U32`, aimed at the padding and at indices that wrap onto a cell.
  std::uint32_t raw_index(Int count);
  /// `position`, at times counted from the end of `count` instead.
  Int spelled(Int position, Int count);
  Ints spelled(Ints coordinate, const Ints& dims);

  /// An axis of `dims`, which has one. Favours the longest, where index arithmetic breaks, the
  /// last, where vectors run, and the channels of large planes, which are copied in blocks.
  std::size_t axis(const Ints& dims);
  /// A number at or beside the edge of an integer type, within the profile's range.
  Int extreme(bool negative);

  // lists.cpp
  /// `count` positions in `[0, extent)`: sorted, consecutive, repeated or reversed, or nearly so.
  /// For `Use::write` none comes twice.
  Ints indices(Int extent, Int count, Use use);
  /// An entry for each cell of `dims`, where each line along `axis` is a list of `indices`.
  Ints indices(Int extent, const Ints& dims, std::size_t axis, Use use);
  /// Whether an entry of an index may be as low as `-count`.
  bool may_count_from_the_end(Int count) const;
  /// `indices`, with none, one, some or all counted from the end.
  Ints spelled_indices(Ints indices, Int extent);
  /// All, none or one of `count` entries, long runs, evenly spaced ones, or noise.
  Mask mask(Int count);
  /// How many inputs or pieces, from 1 to `most`: a few, or beside a power of two up to 256.
  Int several(Int most);
  /// Moves one from an entry of `sizes` to another, which keeps their sum and their mean.
  void unbalance(Ints& sizes);
  /// Extents that add up to `extent`.
  Ints partition(Int extent);

  // moves.cpp
  /// The longest that `axis` of `dims` can become within the room and the profile.
  Int longest(const Ints& dims, std::size_t axis) const;
  /// How many positions to pick along `axis`.
  Int pick_count(const Ints& dims, std::size_t axis, Use use);
  item::Slice slice_item(const Ints& dims, std::size_t axis);
  Subscript subscript(const Ints& dims, Use use);
  /// Mostly one mode throughout a case, which a library that lacks some modes can then run.
  PadMode pad_mode();
  op::Pad pad(const Ints& dims, PadMode mode);
  op::Tile tile(const Ints& dims);
  Ints repeat_counts(const Ints& dims, std::size_t axis);
  Int shift(Int extent);
  /// Shapes that `count` more inputs may have in a `concat` with `dims`.
  std::vector<Ints> joinable(const Ints& dims, std::size_t axis, std::size_t count);

  // picks.cpp
  /// For `Use::read` on a tensor with an axis, they hold an index or a mask.
  PickItems pick_items(const Ints& dims, Use use);
  /// With no index or mask.
  PickItems basic_items(const Ints& dims);
  Int diagonal(Int rows, Int columns);

  // requests.cpp
  /// A valid request of the same kind as `blank` on a tensor of shape `dims`, if there is one.
  std::optional<Op> request(const Op& blank, const Ints& dims);
  /// Shapes for the other inputs of `op`, with which it is valid on a tensor of shape `dims`.
  std::vector<Ints> other_inputs(const Op& op, const Ints& dims);
  op::Slice slice(const Ints& dims, std::size_t axis);
  /// A small step, either way, over all of an axis or nearly all. The axis is not empty.
  op::Slice stepped_slice(const Ints& dims, std::size_t axis);
  /// `dims`, with -1 for one extent where that is valid.
  Ints with_inferred(Ints dims);

  // near_misses.cpp
  /// A request of that kind with one thing broken, or at times two. A few stay valid.
  Request near_miss(const Op& blank, const Ints& dims);
  /// A shape that a careless library might take for `dims`.
  Ints lookalike(Ints dims);
  /// `dims`, one longer or shorter along `axis`. It stays as it is if that would leave the room.
  Ints off_by_one(const Ints& dims, std::size_t axis);

  // view_chains.cpp
  /// Makes an operand that is transposed, gappy, reversed, offset or broadcast, or several at once.
  ViewChain view_chain(const Ints& dims, Use use);
  /// The same parent and shape, with one thing changed: a window shifted, or an axis reversed.
  ViewChain sibling(ViewChain chain);

  /// The case gets one of these element types, if the subject has any.
  std::vector<Dtype> usual_types;

 private:
  Int rank(Int at_least);
  Ints empty_shape(Int at_least);
  Ints sized_shape(Int at_least);
  Ints fitted(Ints dims, ShapeNeeds needs);

  const Scope& scope_;
  Int cells_ = 0;
  Int room_ = 0;
  std::optional<PadMode> pad_mode_;
};

/// In rising order, each as often as it divides `number`. Those past 2^12 stay one factor.
Ints prime_factors(Int number);

/// `axis` of a shape of `rank` axes, counted from the front, if it has that axis.
std::optional<std::size_t> axis_among(Int axis, std::size_t rank);

/// `dims`, with `extent` along `axis`.
Ints with_extent(Ints dims, std::size_t axis, Int extent);

/// The cells at one position along `axis`.
Int cells_across(const Ints& dims, std::size_t axis);

/// The cells from one position along `axis` to the next, in row-major order.
Int stride_of(const Ints& dims, std::size_t axis);

/// 0, 1, ..., `rank - 1`.
Ints identity(std::size_t rank);

/// `list[axes[0]], list[axes[1]], ...`
Ints permuted(const Ints& list, const Ints& axes);

/// The permutation that undoes `axes`.
Ints inverse(const Ints& axes);

}  // namespace tensorlaws::detail
