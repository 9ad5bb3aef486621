#include "properties/families.hpp"

namespace tensorlaws::detail::subscript_laws {
namespace {

/// The operation that does what `one` does to `axis`.
Op alone(const SubscriptItem& one, Int axis) {
  return std::visit(
      Overloaded{
          [&](Int index) -> Op { return op::Select{axis, index}; },
          [&](const item::Slice& slice) -> Op {
            return op::Slice{axis, slice.start, slice.stop, slice.step};
          },
          [&](const item::List& list) -> Op { return op::IndexSelect{axis, list.indices}; },
          [&](const item::Masked& masked) -> Op {
            Ints chosen = identity(masked.mask.size());
            std::erase_if(chosen, [&](Int position) { return masked.mask[position] == 0; });
            return op::IndexSelect{axis, chosen};
          },
          [&](item::NewAxis) -> Op { return op::Unsqueeze{axis}; },
          [](item::Ellipsis) -> Op { return op::Subscript{}; },
      },
      one);
}

void items(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape());
  const auto request = valid<op::Subscript>(draw, input.dims);
  const Ints axes = axes_of(request.items, std::ssize(input.dims));
  // From the right, so that no item moves the axis of one that is still to come.
  Named in_turn = input;
  for (std::size_t k = axes.size(); k-- > 0;)
    in_turn = s.apply(in_turn, alone(request.items[k], axes[k]));
  s.claim_equal(in_turn, s.apply(input, request));
}

}  // namespace

Family family() {
  return {
      {"subscript.cells", "A subscript has the shape and the cells of Python's t[items].",
       cells_of(op::Subscript{}), ops<op::Subscript>(), SizeMix::heavy},
      {"subscript.items", "A subscript equals its items applied one at a time.", items,
       ops<op::Subscript, op::Select, op::Slice, op::IndexSelect, op::Unsqueeze>(), SizeMix::light},
      {"subscript.refusals",
       "Too many items, two ellipses, or an item that does not fit its axis is refused.",
       refusals_of(ops<op::Subscript>()), refusing<op::Subscript>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::subscript_laws
