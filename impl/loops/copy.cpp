// The copy loop: simplify the axes (axes.hpp), plan blocks (plan.hpp), and walk them (walk.hpp)
// with the mover that suits their shape and this CPU (runs-inl.hpp, transpose-inl.hpp,
// squares-inl.hpp).

#include <algorithm>

#include <tensorlaws/impl/copy.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "loops/copy.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "loops/runs-inl.hpp"
#include "loops/squares-inl.hpp"
#include "loops/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tensorlaws::impl::loops::HWY_NAMESPACE {

Mover choose_mover(const Plan& plan, const Axes& axes) {
  const Axis run = plan.run;
  const Index cells = axes.positions();
  // A source that is read again and again stays in the cache.
  const bool rereads = std::ranges::any_of(axes, [](const Axis& axis) { return axis.in == 0; });
  if (plan.path == Path::runs && run.in == 1 && run.out == 1 && run.extent >= 4 * long_run &&
      run.extent < cells && cells >= 4 * uncached_cells && !rereads)
    return at_each_position<copy_uncached>;
#if HWY_TARGET != HWY_SCALAR
  const bool pair = plan.channels.extent == 2;
  switch (plan.path) {
    case Path::runs:
    case Path::gather:
      break;
    case Path::interleave:
      return pair ? at_each_position<interleave<2>> : at_each_position<interleave<3>>;
    case Path::deinterleave:
      if (plan.channels.extent == quad) return at_each_position<deinterleave<quad>>;
      return pair ? at_each_position<deinterleave<2>> : at_each_position<deinterleave<3>>;
    case Path::matrices:
      return at_each_position<move_matrix>;
    case Path::sweep_down:
      return sweep_down;
    case Path::sweep_across:
      return sweep_across;
    case Path::squares:
      if (plan.streamed) return stream_squares;
      // Whole output rows are written in order, so a CPU can guess the next within its own cache.
      return cells < uncached_cells && plan.down.size <= plan.down.block ? sweep_squares<false>
                                                                         : sweep_squares<true>;
  }
#endif
  return plan.path == Path::gather ? gather : run_mover(plan.run);
}

void copy_nest(const Nest& nest) {
  const Plan plan = make_plan(nest, lanes > 1);
  walk(plan, choose_mover(plan, nest.axes));
  if (plan.streamed) hwy::FlushStream();
}

}  // namespace tensorlaws::impl::loops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorlaws::impl {
namespace loops {
HWY_EXPORT(copy_nest);
}  // namespace loops

void strided_copy(const F32* in, std::span<const std::int64_t> in_strides, F32* out,
                  std::span<const std::int64_t> out_strides, std::span<const std::int64_t> dims) {
  using namespace loops;
  static_assert(sizeof(F32) == sizeof(Cell));
  if (std::ranges::find(dims, 0) != dims.end()) return;
  const Nest nest = simplify(reinterpret_cast<const Cell*>(in), in_strides,
                             reinterpret_cast<Cell*>(out), out_strides, dims);
  HWY_DYNAMIC_DISPATCH(copy_nest)(nest);
}

}  // namespace tensorlaws::impl
#endif
