#include "properties/families.hpp"

namespace tensorlaws::detail::exchange_laws {
namespace {

/// A way out reads a tensor's strides and flags for itself, so most inputs are views.
void cells(Script& s, Draw& draw) {
  const Ints dims = draw.move_shape();
  const Named input =
      follow(s, draw, draw.one_in(5) ? ViewChain{dims} : draw.view_chain(dims, Use::read));
  const Named back = s.apply(input, op::Exchange{});
  s.claim_equal(input, back);
  if (draw.one_in(3)) return put_to_use(s, draw, back);
  // It may share all of its cells with the input, or none.
  if (const auto write = draw.request(op::Write{}, dims); write && draw.tiny())
    s.offer(draw.one_in(2) ? input : back, *write);
}

}  // namespace

Family family() {
  return {
      {"exchange.cells",
       "A tensor that leaves its library and comes back has the same shape and cells.", cells,
       ops<op::Exchange>()},
  };
}

}  // namespace tensorlaws::detail::exchange_laws
