#include "properties/families.hpp"

namespace tensorlaws::detail::slice_laws {
namespace {

void cells(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = 1}));
  put_to_use(s, draw, s.apply(input, valid<op::Slice>(draw, input.dims)));
  for (Int slices = draw.repeats(8); slices > 1; --slices) {
    s.apply(input, valid<op::Slice>(draw, input.dims));
  }
}

/// Steps and reversals pile up along one axis, which is long enough to keep cells through them.
void strides(Script& s, Draw& draw) {
  Ints dims = draw.shape({.min_rank = 1, .occupied = true});
  const std::size_t axis = draw.one_in(2) ? dims.size() - 1 : draw.index(dims.size());
  if (draw.tiny()) {
    for (Int& extent : dims) extent = std::min<Int>(extent, 2);
    dims[axis] = std::min(draw.between(4, 40), draw.profile().max_argument);
  }
  const Named input = operand(s, draw, dims);
  for (Int chains = draw.repeats(4); chains > 0; --chains) {
    Named tensor = input;
    for (Int slices = draw.between(2, 3); slices > 0; --slices) {
      tensor = s.apply(tensor, draw.stepped_slice(tensor.dims, axis));
    }
    if (chains == 1) put_to_use(s, draw, tensor);
  }
}

void composition(Script& s, Draw& draw) {
  Named tensor = operand(s, draw, draw.shape({.min_rank = 1}));
  const std::size_t axis = draw.index(tensor.dims.size());
  for (Int slices = draw.between(2, 3); slices > 0; --slices) {
    tensor = s.apply(tensor, draw.one_in(4) ? valid<op::Slice>(draw, tensor.dims)
                                            : draw.slice(tensor.dims, axis));
  }
}

Int extent_along(const Named& tensor, Int axis) {
  return tensor.dims[axis < 0 ? axis + std::ssize(tensor.dims) : axis];
}

void narrow(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = 1}));
  for (Int more = draw.repeats(6); more > 1; --more)
    s.apply(input, valid<op::Narrow>(draw, input.dims));
  const auto [axis, start, length] = valid<op::Narrow>(draw, input.dims);
  const Named window = s.apply(input, op::Narrow{axis, start, length});
  put_to_use(s, draw, window);
  if (!s.has<op::Slice>() || !draw.tiny()) return;
  const Int first = start < 0 ? start + extent_along(input, axis) : start;
  s.claim_equal(window, s.apply(input, op::Slice{axis, first, first + length}));
}

void window(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = 1, .occupied = true}));
  bool any = false;
  for (Int axis = 0; axis < std::ssize(input.dims); ++axis) {
    const Int start = draw.position(input.dims[axis]);
    any |=
        s.offer(input, op::Narrow{axis, start, input.dims[axis] - start + draw.pick({1, 1, 2, 3})})
            .sent;
  }
  if (!any) throw OutsideScope{"the profile has no invalid requests"};
}

void select(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = draw.profile().min_rank + 1}));
  const auto [axis, index] = valid<op::Select>(draw, input.dims);
  const Named chosen = s.apply(input, op::Select{axis, index});
  put_to_use(s, draw, chosen);
  if (!s.has<op::Slice>() || !draw.tiny()) return;
  const Int first = index < 0 ? index + extent_along(input, axis) : index;
  s.claim_same_cells(chosen, s.apply(input, op::Slice{axis, first, first + 1}));
}

}  // namespace

Family family() {
  return {
      {"slice.cells", "A slice has the length and the cells of Python's start:stop:step.", cells,
       ops<op::Slice>(), SizeMix::heavy},
      {"slice.composition", "A slice of a slice has the cells that the two pick in turn.",
       composition, ops<op::Slice>()},
      {"slice.strides", "Steps multiply, and each reversal starts from the last cell that is left.",
       strides, ops<op::Slice>(), SizeMix::light},
      {"slice.narrow", "A narrow equals the slice over the same cells.", narrow, ops<op::Narrow>(),
       SizeMix::heavy},
      {"slice.select", "A select equals the slice of one index, with the axis dropped.", select,
       ops<op::Select>(), SizeMix::heavy},
      {"slice.window", "A window that ends past its axis is refused, by however little.", window,
       ops<op::Narrow>()},
      {"slice.refusals", "A bad axis, a step of 0, or a window or index out of range is refused.",
       refusals_of(ops<op::Slice, op::Narrow, op::Select>()), refusing<>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::slice_laws
