#include "properties/families.hpp"

namespace tensorlaws::detail::gather_laws {
namespace {

/// The input is what costs, so it serves several short lists.
void long_axis(Script& s, Draw& draw) {
  Ints dims = draw.long_shape();
  if (dims.empty() || cell_count(dims) == 0) dims = draw.shape({.min_rank = 1, .occupied = true});
  const Named input = dense(s, draw, dims);
  const auto axis = static_cast<std::size_t>(std::ranges::max_element(dims) - dims.begin());
  const Ints few = with_extent(dims, axis, std::min(draw.between(1, 9), draw.longest(dims, axis)));
  const auto spelled = [&](Ints list) { return draw.spelled_indices(std::move(list), dims[axis]); };
  const auto list = [&] { return spelled(draw.indices(dims[axis], few[axis], Use::read)); };
  s.apply(input, op::Gather{static_cast<Int>(axis), few,
                            spelled(draw.indices(dims[axis], few, axis, Use::read))});
  s.offer(input, op::IndexSelect{static_cast<Int>(axis), list()});
  Subscript items(axis, item::Slice{});
  items.emplace_back(item::List{list()});
  s.offer(input, op::Subscript{items});
}

}  // namespace

Family family() {
  return {
      {"gather.cells", "A cell reads its own coordinate, with its entry in the place of the axis.",
       cells_of(op::Gather{}, {.min_rank = 1}), ops<op::Gather>(), SizeMix::heavy},
      {"gather.long_axis", "A few entries reach any position of an axis too long for 8 or 16 bits.",
       long_axis, ops<op::Gather>(), SizeMix::distant},
      {"gather.refusals",
       "An index that does not fit the input, or any entry out of range, is refused.",
       refusals_of(ops<op::Gather>()), refusing<op::Gather>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::gather_laws
