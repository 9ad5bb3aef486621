#include <variant>

#include "properties/families.hpp"

namespace tensorlaws::detail::pick_laws {
namespace {

/// `items`, with the coordinates of its true cells in the place of each mask.
PickItems without_masks(const PickItems& items, IndexType type) {
  PickItems plain;
  for (const PickItem& one : items) {
    const auto* mask = std::get_if<item::MaskTensor>(&one);
    if (!mask) plain.push_back(one);
    for (std::size_t axis = 0; mask && axis < mask->dims.size(); ++axis) {
      Ints positions;
      for (Int cell = 0; cell < std::ssize(mask->mask); ++cell) {
        if (mask->mask[cell] != 0) positions.push_back(coordinate_of(mask->dims, cell)[axis]);
      }
      plain.emplace_back(item::IndexTensor{{std::ssize(positions)}, positions, type});
    }
  }
  return plain;
}

void mask(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = 1}));
  const auto is_mask = [](const PickItem& one) {
    return std::holds_alternative<item::MaskTensor>(one);
  };
  auto request = valid<op::Pick>(draw, input.dims);
  for (int tries = 0; tries < 10 && std::ranges::none_of(request.items, is_mask); ++tries)
    request = valid<op::Pick>(draw, input.dims);
  const Named masked = s.apply(input, request);
  s.claim_equal(
      masked,
      s.apply(input, op::Pick{without_masks(request.items, draw.profile().index_dtypes.front())}));
}

}  // namespace

Family family() {
  return {
      {"pick.cells", "A pick has the shape and the cells of NumPy's t[items].",
       cells_of(op::Pick{}, {.min_rank = 1}), ops<op::Pick>(), SizeMix::heavy},
      {"pick.mask", "A mask picks what the coordinates of its true cells do.", mask,
       ops<op::Pick>(), SizeMix::light},
      {"pick.refusals",
       "An item that does not fit its axes, or indices that do not broadcast, are refused.",
       refusals_of(ops<op::Pick>()), refusing<op::Pick>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::pick_laws
