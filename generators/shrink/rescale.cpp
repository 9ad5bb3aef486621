#include "generators/shrink/rescale.hpp"

#include <algorithm>
#include <numeric>

#include <tensorlaws/reference/steps.hpp>

namespace tensorlaws::detail {

Int scale_of(const Program& program) {
  Int scale = 0;
  for (const Step& step : program.steps)
    for_each_integer(step.op, [&](const Field&, Int integer) { scale = std::max(scale, integer); });
  return scale;
}

Program rescaled(Program program, Int scale) {
  const Int before = scale_of(program);
  for (Step& step : program.steps) {
    step.expect.reset();
    for_each_integer(step.op, [&](const Field&, Int& integer) {
      if (integer > before - least_scale / 2) integer = scale - (before - integer);
    });
    auto* source = std::get_if<op::FromValues>(&step.op);
    if (auto* recipe = source ? std::get_if<Recipe>(&source->values) : nullptr)
      recipe->count = cell_count(source->dims);
  }
  return program;
}

Ints largest_shape(const Program& program) {
  ShapeWalker shapes(no_limits);
  Ints largest;
  for (const Step& step : program.steps) {
    if (!makes_tensor(step.op) || shapes.missing_input(step)) continue;
    // To validate these takes a walk over every cell that they place.
    const bool keeps_its_shape = ops<op::Scatter, op::Replace, op::PutCopy>()[step.op.index()];
    const auto dims = keeps_its_shape ? shapes.dims(step.in) : shapes.result(step);
    if (!dims) continue;
    if (cell_count(*dims) > cell_count(largest)) largest = *dims;
    shapes.add(step, *dims);
  }
  return largest;
}

Int scale_within(const Program& program, Int cells) {
  Int fits = least_scale;
  for (Int too_large = 2 * cells; too_large - fits > 1;) {
    const Int scale = std::midpoint(fits, too_large);
    (cell_count(largest_shape(rescaled(program, scale))) <= cells ? fits : too_large) = scale;
  }
  return fits;
}

}  // namespace tensorlaws::detail
