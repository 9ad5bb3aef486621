#include "sdk/cpp/kernel/copy_checks.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <memory>
#include <numeric>

#include <fmt/format.h>

#include <tensorlaws/reference/maps.hpp>
#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"
#include "runner/kernel/layout.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Int highest_rank = 12;
constexpr Int highest_unpinned_rank = 4;

std::string extent_name(Int axis) { return fmt::format("dims[{}]", axis); }

bool draws_its_rank(const Kernel& kernel) { return !kernel.axes && !kernel.options.rank; }

Ints drawn_dims(const Kernel& kernel, KernelRun& k) {
  const auto& pinned = kernel.options.extents;
  const Int lowest = pinned.empty() ? 1 : pinned.rbegin()->first + 1;
  const Int rank = draws_its_rank(kernel) ? k.integer("rank", lowest, highest_unpinned_rank)
                   : kernel.axes          ? std::ssize(*kernel.axes)
                                          : *kernel.options.rank;
  Ints dims;
  for (Int axis = 0; axis < rank; ++axis)
    dims.push_back(pinned.contains(axis) ? pinned.at(axis) : k.extent(extent_name(axis), {}));
  return dims;
}

/// A tensor of a saved program.
struct SavedView {
  std::shared_ptr<std::vector<F32>> cells;
  Ints dims;
  Ints strides = {};
  Int offset = 0;
};

SavedView dense_view(const Ints& dims, std::vector<F32> cells) {
  SavedView t{std::make_shared<std::vector<F32>>(std::move(cells)), dims};
  while (t.strides.size() < dims.size()) t.strides.push_back(stride_of(dims, t.strides.size()));
  return t;
}

/// Its strides are how far one step along each axis moves.
std::optional<SavedView> view_by(const SavedView& t, const Result<reference::maps::Map>& map) {
  if (!map || std::ranges::count(map->dims, 0) > 0) return std::nullopt;
  const auto offset_of = [&](const Ints& at) {
    return std::inner_product(t.strides.begin(), t.strides.end(), map->source(at).begin(),
                              t.offset);
  };
  const Ints origin(map->dims.size(), 0);
  SavedView view{t.cells, map->dims, {}, offset_of(origin)};
  for (std::size_t axis = 0; axis < origin.size(); ++axis)
    view.strides.push_back(offset_of(with_extent(origin, axis, 1)) - view.offset);
  return view;
}

std::optional<SavedView> made_by(const Op& op, const SavedView& t) {
  namespace maps = reference::maps;
  using Made = std::optional<SavedView>;
  return std::visit(
      Overloaded{
          [&](const op::Slice& o) {
            return view_by(t, maps::slice(t.dims, o.axis, o.start, o.stop, o.step));
          },
          [&](const op::Select& o) { return view_by(t, maps::select(t.dims, o.axis, o.index)); },
          [&](const op::Flip& o) { return view_by(t, maps::flip(t.dims, o.axis)); },
          [&](const op::Permute& o) { return view_by(t, maps::permute(t.dims, o.axes)); },
          [&](const op::BroadcastTo& o) {
            return view_by(t, maps::broadcast_to(t.dims, o.dims, no_limits));
          },
          [&](const op::FromValues& o) -> Made { return dense_view(o.dims, expand(o.values)); },
          [&](const op::Filled& o) -> Made {
            return dense_view(o.dims, std::vector(cell_count(o.dims), o.value));
          },
          [](const auto&) -> Made { return std::nullopt; }},
      op);
}

KernelDraw call_on(const Kernel& kernel, const SavedView& in) {
  KernelDraw draw;
  if (draws_its_rank(kernel)) draw.integers.emplace_back("rank", std::ssize(in.dims));
  for (Int axis = 0; axis < std::ssize(in.dims); ++axis) {
    const auto pinned = kernel.options.extents.find(axis);
    // An extent that the check does not draw shows that the file no longer fits.
    if (pinned == kernel.options.extents.end() || pinned->second != in.dims[axis])
      draw.integers.emplace_back(extent_name(axis), in.dims[axis]);
  }
  for (const Int offset : offsets_of(in.dims, in.strides, in.offset))
    draw.cells.push_back(in.cells->at(offset).bits());
  return draw;
}

}  // namespace

std::optional<std::string> mistake_in(const Kernel& kernel) {
  const KernelOptions& options = kernel.options;
  if (!std::has_single_bit(options.alignment) || options.alignment > 4096) {
    return "the alignment must be a power of two, up to 4096";
  }
  if (kernel.axes && !std::ranges::is_permutation(*kernel.axes, identity(kernel.axes->size()))) {
    return "the axes must be 0, 1, 2 and so on, in any order";
  }
  const Int rank =
      kernel.axes ? std::ssize(*kernel.axes) : options.rank.value_or(highest_unpinned_rank);
  if (options.rank.value_or(rank) != rank) return "the rank must be the number of axes";
  if (rank < 1 || rank > highest_rank) return "the rank must be from 1 to 12";
  for (const auto& [axis, extent] : options.extents) {
    if (axis < 0 || axis >= rank || extent < 1)
      return "a pinned extent must be positive, and on one of the axes";
  }
  return std::nullopt;
}

KernelBody body_for(const Kernel& kernel) {
  TensorOptions layout{.far = false, .positive_strides = kernel.options.positive_strides};
  if (kernel.options.dense_last_axis) layout.dense_from = -1;
  if (kernel.axes) layout.dense_from = 0;
  return {kernel.options, [kernel, layout](KernelRun& k) {
            const Ints dims = drawn_dims(kernel, k);
            const auto in = k.tensor(TensorRole::input, {{}, dims, kernel.element, layout});
            reference::Tensor wanted =
                kernel.axes ? reference::permute(in.model, *kernel.axes).value() : in.model;
            const auto out =
                k.tensor(TensorRole::output, {{}, wanted.dims, kernel.element, layout});
            out.model = std::move(wanted);
            kernel.call(in.data, in.strides, out.data, out.strides, dims);
          }};
}

std::vector<KernelDraw> calls_in(const Kernel& kernel, const Program& program) {
  std::vector<KernelDraw> calls;
  std::map<Slot, SavedView> views;
  for (const Step& step : program.steps) {
    if (role_of(step.op) == Role::look) continue;
    const SavedView in = role_of(step.op) == Role::source ? SavedView{} : views.at(step.in);
    if (const auto* assign = std::get_if<op::Assign>(&step.op); assign && !kernel.axes) {
      const SavedView& source = views.at(assign->from);
      if (source.dims != in.dims) return {};
      calls.push_back(call_on(kernel, source));
      calls.back().twists = {{TwistKind::strides, "in", 0, source.strides},
                             {TwistKind::strides, "out", 0, in.strides}};
      continue;
    }
    const auto made = made_by(step.op, in);
    if (!made || std::ranges::any_of(made->dims, [](Int extent) { return extent < 1; }) ||
        (role_of(step.op) == Role::source && std::ssize(*made->cells) != cell_count(made->dims)))
      return {};
    views.insert_or_assign(step.out, *made);
    const auto* permute = std::get_if<op::Permute>(&step.op);
    if (permute && permute->axes == kernel.axes) calls.push_back(call_on(kernel, in));
  }
  return calls;
}

}  // namespace tensorlaws::detail
