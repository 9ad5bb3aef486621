#include <map>

#include "properties/families.hpp"

namespace tensorlaws::detail::access_laws {
namespace {

void read(Script& s, Draw& draw) {
  const Named tensor = operand(s, draw, draw.shape({.occupied = true}));
  const Ints at = valid<op::Read>(draw, tensor.dims).at;
  const Reading first = s.read(tensor, at);
  for (int other = 0; other < 3; ++other) s.read(tensor, valid<op::Read>(draw, tensor.dims).at);
  s.claim_same(first, s.read(tensor, at));
}

void write(Script& s, Draw& draw) {
  const Named tensor = operand(s, draw, draw.shape({.occupied = true}), Use::write);
  for (int sample = 0; sample < 3; ++sample) {
    const auto [at, value] = valid<op::Write>(draw, tensor.dims);
    s.write(tensor, at, value);
    s.claim(s.read(tensor, at), value);
  }
}

void coordinate_and_flat(Script& s, Draw& draw) {
  const Named tensor = operand(s, draw, draw.shape({.occupied = true}), Use::write);
  for (int sample = 0; sample < 3; ++sample) {
    const auto [index, value] = valid<op::WriteFlat>(draw, tensor.dims);
    s.write_flat(tensor, index, value);
    s.claim(s.read(tensor, coordinate_of(tensor.dims, index)), value);
    s.claim(s.read_flat(tensor, index), value);
  }
}

void raw_and_checked(Script& s, Draw& draw) {
  const Ints dims = draw.shape();
  const Int count = cell_count(dims);
  Named tensor = draw.one_in(2) ? s.filled(dims, draw.value()) : operand(s, draw, dims);
  if (count > 0) {
    const auto index = static_cast<std::uint32_t>(draw.position(count));
    const Reading raw = s.observe(tensor, index);
    s.claim_same(raw, s.read_flat(tensor, index));
  }
  // Each operation has its own rule for the padding, which the reference knows.
  for (Int step = draw.repeats(3); step > 0; --step) {
    const auto request = draw.request(some_kind(draw, ~of_role(Role::source)), tensor.dims);
    if (request) tensor = s.offer(tensor, *request).made.value_or(tensor);
    s.observe(tensor, draw.raw_index(cell_count(tensor.dims)));
    s.observe(tensor, static_cast<std::uint32_t>(cell_count(tensor.dims)));
  }
}

void last_write(Script& s, Draw& draw) {
  const Named tensor = operand(s, draw, draw.shape({.occupied = true}), Use::write);
  std::map<Int, F32> last;
  for (Int writes = draw.between(2, 10); writes > 0; --writes) {
    const Int index = draw.position(cell_count(tensor.dims));
    // Its negation is what a store that skips "equal" values gets wrong, for a zero.
    const bool negate = last.contains(index) && draw.one_in(3);
    last[index] = negate ? F32::from_bits(last[index].bits() ^ 0x8000'0000) : draw.value();
    if (draw.one_in(2)) {
      s.write_flat(tensor, index, last[index]);
    } else {
      s.write(tensor, coordinate_of(tensor.dims, index), last[index]);
    }
    const Op miss = draw.near_miss(op::Write{}, tensor.dims).op;
    if (draw.one_in(8) && !dims_after(miss, tensor.dims, no_limits)) s.offer(tensor, miss);
  }
  for (const auto& [index, value] : last) s.claim(s.read_flat(tensor, index), value);
}

}  // namespace

Family family() {
  return {
      {"access.read", "A read changes nothing.", read, ops<op::Read>()},
      {"access.write", "A write is read back, and touches no other cell.", write, ops<op::Write>(),
       SizeMix::heavy},
      {"access.coordinate_and_flat", "Access by coordinate and by flat index agree.",
       coordinate_and_flat, ops<op::WriteFlat>()},
      {"access.raw_and_checked",
       "Raw and checked reads agree in range, and past it a raw one sees the padding.",
       raw_and_checked, ops<op::Observe>()},
      {"access.last_write",
       "After any history, refused writes included, a cell holds its last write.", last_write,
       ops<op::Write>(), SizeMix::light},
      {"access.refusals", "A write outside the tensor is refused, and changes nothing.",
       refusals_of(ops<op::Write, op::WriteFlat>()), refusing<op::Write>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::access_laws
