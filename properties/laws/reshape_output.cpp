#include "properties/families.hpp"

namespace tensorlaws::detail::reshape_output_laws {
namespace {

void dimensions_exact(Script& s, Draw& draw) {
  const Named original = operand(s, draw, draw.shape());
  const Ints dims = draw.equal_count(original.dims);
  s.apply(original, op::Reshape{dims});
  s.claim_dims(dims);
}

void shape_exact(Script& s, Draw& draw) {
  const Named original = operand(s, draw, draw.shape());
  const Named output = s.apply(original, op::Reshape{draw.equal_count(original.dims)});
  s.filled(output.dims, draw.value());
  s.claim_dims(output.dims);
}

void count(Script& s, Draw& draw) {
  const Named original = operand(s, draw, draw.shape());
  s.claim_same_cells(original, s.apply(original, valid<op::Reshape>(draw, original.dims)));
  // Whatever is accepted has the count, so nothing else may be accepted.
  send_near_miss(s, draw, original, ops<op::Reshape>());
}

void linear(Script& s, Draw& draw) {
  const Ints input = draw.shape();
  const Named original = draw.one_in(3) ? s.filled(input, draw.value()) : operand(s, draw, input);
  const Named output = s.apply(original, op::Reshape{draw.equal_count(input)});
  for (int sample = 0; sample < 4 && s.has<op::Observe>(); ++sample) {
    const std::uint32_t index = draw.raw_index(cell_count(input));
    const Reading before = s.observe(original, index);
    s.claim_same(before, s.observe(output, index));
  }
  s.claim_same_cells(original, output);
}

void refusals(Script& s, Draw& draw) {
  const Named original = operand(s, draw, draw.shape());
  send_invalid(s, draw, original, ops<op::Reshape>());
  if (s.has<op::Observe>()) s.observe(original, draw.raw_index(cell_count(original.dims)));
  s.apply(original, valid<op::Reshape>(draw, original.dims));
}

}  // namespace

Family family() {
  return {
      {"reshape_output.dimensions_exact",
       "A reshape has exactly the dimensions that were asked for.", dimensions_exact,
       ops<op::Reshape>(), SizeMix::light},
      {"reshape_output.shape_exact", "The dimensions of a reshape are a valid shape.", shape_exact,
       ops<op::Reshape>(), SizeMix::light},
      {"reshape_output.count", "A reshape has the count of its input, with no wrapping.", count,
       ops<op::Reshape>(), SizeMix::light},
      {"reshape_output.linear",
       "A reshape shows what its input does at every U32 index, past the end too.", linear,
       ops<op::Reshape>()},
      {"reshape_output.refusals", "A refused reshape leaves its input fit to be reshaped.",
       refusals, refusing<op::Reshape>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::reshape_output_laws
