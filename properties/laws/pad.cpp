#include "properties/families.hpp"

namespace tensorlaws::detail::pad_laws {
namespace {

void crop(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape());
  const auto request = valid<op::Pad>(draw, input.dims);
  Named cropped = s.apply(input, request);
  for (Int k = 0; k < std::ssize(input.dims); ++k) {
    if (cropped.dims[k] != input.dims[k])
      cropped =
          s.apply(cropped, op::Slice{k, request.before[k], request.before[k] + input.dims[k]});
  }
  s.claim_equal(input, cropped);
}

}  // namespace

Family family() {
  return {
      {"pad.cells", "Each new cell is the constant, or the cell that the mode reads.",
       cells_of(op::Pad{}), ops<op::Pad>(), SizeMix::heavy},
      {"pad.crop", "Cropping undoes a pad.", crop, ops<op::Pad, op::Slice>(), SizeMix::light},
      {"pad.refusals", "Bad widths, or a mode with no cell to read, are refused.",
       refusals_of(ops<op::Pad>()), refusing<op::Pad>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::pad_laws
