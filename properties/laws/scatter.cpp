#include "properties/families.hpp"

namespace tensorlaws::detail::scatter_laws {
namespace {

void written(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = 1}));
  const auto put = valid_on<op::Scatter>(s, draw, input);
  const Named source = s.named(put.from);
  s.claim_equal(source,
                s.apply(s.apply(input, put), op::Gather{put.axis, source.dims, put.indices}));
}

void frame(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = 1}));
  auto put = valid_on<op::Scatter>(s, draw, input);
  const Named changed = s.apply(input, put);
  put.from = s.apply(input, op::Gather{put.axis, s.named(put.from).dims, put.indices}).slot;
  s.claim_equal(input, s.apply(changed, put));
}

}  // namespace

Family family() {
  return {
      {"scatter.cells", "Each cell of the source goes where a gather would read it.",
       cells_of(op::Scatter{}, {.min_rank = 1}), ops<op::Scatter>(), SizeMix::heavy},
      {"scatter.written", "A gather after a scatter reads back the source.", written,
       ops<op::Scatter, op::Gather>(), SizeMix::light},
      {"scatter.frame",
       "Every other cell is unchanged: putting the old cells back restores the tensor.", frame,
       ops<op::Scatter, op::Gather>(), SizeMix::light},
      {"scatter.refusals",
       "A source that does not fit, or an entry out of range or repeated, is refused.",
       refusals_of(ops<op::Scatter>()), refusing<op::Scatter>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::scatter_laws
