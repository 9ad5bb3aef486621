#include "properties/families.hpp"

namespace tensorlaws::detail::replace_laws {
namespace {

void written(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape());
  const auto put = valid_on<op::Replace>(s, draw, input);
  s.claim_equal(s.named(put.from), s.apply(s.apply(input, put), op::Subscript{put.items}));
}

void frame(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape());
  auto put = valid_on<op::Replace>(s, draw, input);
  const Named changed = s.apply(input, put);
  put.from = s.apply(input, op::Subscript{put.items}).slot;
  s.claim_equal(input, s.apply(changed, put));
}

}  // namespace

Family family() {
  return {
      {"replace.cells", "Each cell of the source goes where the subscript would read it.",
       cells_of(op::Replace{}), ops<op::Replace>(), SizeMix::heavy},
      {"replace.written", "A subscript after a replace reads back the source.", written,
       ops<op::Replace, op::Subscript>(), SizeMix::light},
      {"replace.frame",
       "Every other cell is unchanged: putting the old cells back restores the tensor.", frame,
       ops<op::Replace, op::Subscript>(), SizeMix::light},
      {"replace.refusals",
       "A bad subscript, a source of another shape, or a repeated entry is refused.",
       refusals_of(ops<op::Replace>()), refusing<op::Replace>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::replace_laws
