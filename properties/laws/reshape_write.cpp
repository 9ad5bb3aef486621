#include "properties/families.hpp"

namespace tensorlaws::detail::reshape_write_laws {
namespace {

struct Written {
  F32 fill;
  F32 value;
  Int index;
  Named output;
};

/// The first half of `reshape_written`: fill, write, then reshape.
Written write_then_reshape(Script& s, Draw& draw) {
  const Ints input = draw.shape({.occupied = true});
  Written w{draw.value(), draw.value(), draw.position(cell_count(input)), {}};
  const Named created = s.filled(input, w.fill);
  s.write_flat(created, w.index, w.value);
  w.output = s.apply(created, op::Reshape{draw.equal_count(input)});
  return w;
}

void written(Script& s, Draw& draw) {
  const Written w = write_then_reshape(s, draw);
  s.claim(s.read_flat(w.output, w.index), w.value);
}

void frame(Script& s, Draw& draw) {
  const Written w = write_then_reshape(s, draw);
  const Int count = cell_count(w.output.dims);
  for (const Int other : {w.index - 1, w.index + 1, draw.position(count)}) {
    if (other >= 0 && other < count && other != w.index)
      s.claim(s.read_flat(w.output, other), w.fill);
  }
}

void refusals(Script& s, Draw& draw) {
  const F32 fill = draw.value();
  const Named created = s.filled(draw.shape(), fill);
  send_invalid(s, draw, created, ops<op::Write, op::WriteFlat>());
  const Named output = s.apply(created, op::Reshape{draw.equal_count(created.dims)});
  send_invalid(s, draw, output, ops<op::Read, op::ReadFlat>());
}

}  // namespace

Family family() {
  return {
      {"reshape_write.written", "A write made before a reshape is read back after it.", written,
       ops<op::Write, op::Reshape>()},
      {"reshape_write.frame", "A write made before a reshape changes no other cell.", frame,
       ops<op::Write, op::Reshape>()},
      {"reshape_write.refusals",
       "A write or read out of range is refused, and no reshape brings it to light.", refusals,
       refusing<op::Write, op::Reshape>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::reshape_write_laws
