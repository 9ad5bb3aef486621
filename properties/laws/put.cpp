#include "properties/families.hpp"

namespace tensorlaws::detail::put_laws {
namespace {

/// The reference vouches for the rest of the target's parent.
void cells(Script& s, Draw& draw) {
  const Named target = operand(s, draw, draw.move_shape(), Use::write);
  const auto first = valid_on<op::Put>(s, draw, target);
  s.perform(target, first);
  for (Int more = draw.repeats(3); more > 1; --more) {
    s.inspect(target);
    s.offer(target, valid_on<op::Put>(s, draw, target));
  }
  // A put copies: it does not make the two share.
  const Named source = s.named(first.from);
  if (const auto write = draw.request(op::Write{}, source.dims); write && draw.one_in(3))
    s.offer(source, *write);
}

/// Many libraries assign only to a window.
void slices(Script& s, Draw& draw) {
  const Named target = operand(s, draw, draw.move_shape(), Use::write);
  s.perform(target, with_inputs(s, draw, op::Put{draw.basic_items(target.dims)}, target.dims));
}

void copy_by_slices(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.move_shape());
  s.apply(input, with_inputs(s, draw, op::PutCopy{draw.basic_items(input.dims)}, input.dims));
}

/// Where an integer stands apart from the indices, libraries disagree with themselves: they read
/// the axes in one order, and write them in another.
void beside_an_integer(Script& s, Draw& draw) {
  if (!draw.profile().integers_as_indices)
    throw OutsideScope{"the profile has no integers as indices"};
  // Only among equal extents does a wrong order go unrefused.
  const bool is_cube = draw.one_in(2);
  Ints dims =
      is_cube ? draw.tiny_shape({.min_rank = 3}) : draw.shape({.min_rank = 3, .occupied = true});
  if (is_cube) dims.assign(std::min<std::size_t>(dims.size(), 4), draw.between(2, 3));
  const Named target = operand(s, draw, dims, Use::write);
  const auto suits = [&](const PickItems& items) {
    if (!integers_move_the_indices(items, dims.size())) return false;
    const Ints picked = s.dims_after(target, op::Pick{items}).value_or(Ints());
    return !is_cube || (picked.size() > 1 && picked == Ints(picked.size(), dims[0]));
  };
  op::Put put;
  for (int tries = 0; tries < 200 && !suits(put.items); ++tries) put = valid<op::Put>(draw, dims);

  s.offer(target, op::Pick{put.items});
  s.perform(target, with_inputs(s, draw, put, target.dims));
}

void written(Script& s, Draw& draw) {
  const Named target = operand(s, draw, draw.shape({.min_rank = 1}), Use::write);
  op::Put put = valid<op::Put>(draw, target.dims);
  const op::Pick pick{put.items};
  const Named source = dense(s, draw, s.apply(target, pick).dims);
  put.from = source.slot;
  s.perform(target, put);
  s.claim_equal(source, s.apply(target, pick));
}

void overlap(Script& s, Draw& draw) {
  if (!draw.profile().overlapping_assign)
    throw OutsideScope{"the profile has no overlapping assign"};
  const Named target = operand(s, draw, draw.shape({.min_rank = 1, .occupied = true}), Use::write);
  s.perform(target, with_inputs(s, draw, valid<op::Put>(draw, target.dims), target.dims,
                                [&](const Ints& dims) { return part_of(s, draw, target, dims); }));
}

}  // namespace

Family family() {
  return {
      {"put.cells",
       "Each cell of the broadcast source goes where a pick would read it, and no other cell "
       "changes.",
       cells, ops<op::Put>(), SizeMix::heavy},
      {"put.slices", "A put by integers and slices alone fills that window, and nothing beside it.",
       slices, ops<op::Put>()},
      {"put.written", "A pick after a put reads back the source.", written,
       ops<op::Put, op::Pick>(), SizeMix::light},
      {"put.integers", "An integer counts as an index, in a put as in a pick.", beside_an_integer,
       ops<op::Put>(), SizeMix::light},
      {"put.overlap", "A put reads all of its source before it writes.", overlap,
       ops<op::Put, op::Slice, op::Reshape>(), SizeMix::light},
      {"put.refusals",
       "Bad items, a source that does not broadcast, or a place named twice is refused.",
       refusals_of(ops<op::Put>()), refusing<op::Put>(), SizeMix::light},
      {"put.copy", "A put_copy gives what a put would make of a copy.", cells_of(op::PutCopy{}),
       ops<op::PutCopy>()},
      {"put.copy_slices", "A put_copy by integers and slices alone replaces just that window.",
       copy_by_slices, ops<op::PutCopy>(), SizeMix::light},
      {"put.copy_refusals", "A put_copy refuses what a put does.", refusals_of(ops<op::PutCopy>()),
       refusing<op::PutCopy>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::put_laws
