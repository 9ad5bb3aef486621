#include "runner/kernel/layout.hpp"

#include <algorithm>
#include <cstdlib>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"

namespace tensorlaws::detail {
namespace {

/// Each position along a far axis costs pages of its own.
constexpr Int longest_far_axis = 512;
/// Each plane before a pool's axis costs as much address space again.
constexpr Int most_pool_planes = 4;
constexpr std::size_t widest_far_element = 16;
/// The widest that a near tensor may spread, in elements.
constexpr Int widest_spread = Int{1} << 26;

Int natural_alignment(const TensorSpec& spec) {
  return std::max(static_cast<Int>(spec.element.size & -spec.element.size), spec.options.align);
}

/// The twists of one tensor, by axis.
struct AxisTwists {
  explicit AxisTwists(std::size_t rank)
      : order(identity(rank)), gaps(rank), pitches(rank, 1), steps(rank, 1) {}

  /// Outermost first.
  Ints order;
  Ints gaps;
  /// What a stride is rounded up to a multiple of.
  Ints pitches;
  Ints steps;
};

/// Empty if they would spread too wide.
std::optional<Ints> strides_of(const AxisTwists& arranged, const Ints& dims) {
  Ints strides(dims.size());
  Int inner = 1;
  Int spread = 1;
  for (auto axis = arranged.order.rbegin(); axis != arranged.order.rend(); ++axis) {
    const Int pitch = arranged.pitches[*axis];
    const Int unstepped = (spread + inner * arranged.gaps[*axis] + pitch - 1) / pitch * pitch;
    if (cell_count({unstepped, arranged.steps[*axis]}) > Int{1} << 36) return std::nullopt;
    inner = strides[*axis] = unstepped * arranged.steps[*axis];
    spread = std::min(cell_count({inner, std::max<Int>(dims[*axis], 1)}), Int{1} << 40);
  }
  return strides;
}

bool add_pool_rows(KernelLayout& layout, const Twist& twist, Int twins_rows) {
  const Int row = stride_of(layout.dims, twist.axis);
  const Int planes = cell_count({layout.dims.begin(), layout.dims.begin() + twist.axis});
  if (cell_count(layout.dims) == 0 || planes > most_pool_planes) return false;
  layout.pool_rows = twins_rows > 0 ? twins_rows : ((Int{1} << twist.by[0]) + row - 1) / row;
  layout.dims[twist.axis] += layout.pool_rows;
  return true;
}

/// The stride stays below 2^31, since some compilers widen an argument that does not.
bool spread_far(KernelLayout& layout, const Twist& twist) {
  const Int extent = layout.dims[twist.axis];
  if (extent < 2 || extent > longest_far_axis) return false;
  Int& stride = layout.strides[twist.axis];
  // A little more than is needed, so that an offset which wraps meets no cell.
  stride = ((Int{1} << twist.by[0]) / (extent - 1) + std::abs(stride)) / 64 * 64 + 1088;
  return stride < Int{1} << 31;
}

}  // namespace

Int variant_of(const Twist& twist) {
  if (twist.kind != TwistKind::offset) return twist.axis;
  return std::ranges::find(offset_grains, twist.by[0]) - offset_grains.begin();
}

bool is_far(const Twist& twist) {
  return twist.kind == TwistKind::far_stride || twist.kind == TwistKind::far_pool;
}

AllowedTwists allowed_twists(const TensorSpec& spec) {
  const TensorOptions& options = spec.options;
  const Int rank = std::ssize(spec.dims);
  const Int dense_from = options.dense_from.value_or(rank);
  const Int free_axes = std::clamp<Int>(dense_from < 0 ? dense_from + rank : dense_from, 0, rank);
  const unsigned axes = (1U << free_axes) - 1;
  const unsigned but_last = axes & ((1U << rank) - 1) >> 1;
  const Int natural = natural_alignment(spec);
  const unsigned grains = natural < 16 ? 7 : natural == 16 ? 6 : natural == 32 ? 4 : 0;
  const unsigned signed_axes = options.positive_strides ? 0 : axes;
  const bool far = options.far && spec.element.size <= widest_far_element;
  return {grains,
          but_last,
          axes,
          axes & ~1U,
          signed_axes,
          spec.may_repeat ? signed_axes : 0,
          far && options.far_stride ? axes : 0,
          far && options.pool ? 1U << options.pool_axis : 0};
}

bool allows(const TensorSpec& spec, const Twist& twist) {
  const AllowedTwists allowed = allowed_twists(spec);
  if (twist.kind != TwistKind::strides)
    return (allowed.at(static_cast<std::size_t>(twist.kind)) >> variant_of(twist) & 1) != 0;
  if (twist.by.size() != spec.dims.size()) return false;
  for (std::size_t axis = 0; axis < twist.by.size(); ++axis) {
    const Int stride = twist.by[axis];
    const TwistKind kind = stride < 0    ? TwistKind::reversed
                           : stride == 0 ? TwistKind::broadcast
                                         : TwistKind::step;
    const bool is_plain =
        stride == stride_of(spec.dims, axis) || (stride == 0 && spec.dims[axis] == 1);
    if (!is_plain && !allows(spec, {kind, {}, static_cast<Int>(axis)})) return false;
  }
  return true;
}

bool moves_a_cell(const Twist& twist, const Ints& dims) {
  if (twist.kind != TwistKind::swapped) return dims[twist.axis] > 1;
  Ints order = twist.by;
  std::erase_if(order, [&](Int axis) { return dims[axis] < 2; });
  return !std::ranges::is_sorted(order);
}

std::optional<KernelLayout> layout_of(const TensorSpec& spec, std::span<const Twist> twists,
                                      Int twins_pool_rows) {
  using enum TwistKind;
  KernelLayout layout{.dims = spec.dims,
                      .alignment = std::max(plain_alignment, natural_alignment(spec)),
                      .is_far = std::ranges::any_of(twists, is_far)};
  if (layout.is_far && twists.size() > 1) return std::nullopt;

  AxisTwists arranged(spec.dims.size());
  for (const Twist& twist : twists) {
    Ints& order = arranged.order;
    if (twist.kind == offset) {
      layout.alignment = std::max(twist.by[0], natural_alignment(spec));
      layout.shift = layout.alignment * twist.by[1];
    }
    if (twist.kind == gaps) arranged.gaps[twist.axis] = twist.by[0];
    if (twist.kind == gaps && twist.by.size() > 1) arranged.pitches[twist.axis] = twist.by[1];
    if (twist.kind == step) arranged.steps[twist.axis] = twist.by[0];
    if (twist.kind == swapped) std::ranges::copy(permuted(order, twist.by), order.begin());
    if (twist.kind == far_stride)
      std::rotate(order.begin(), order.begin() + twist.axis, order.begin() + twist.axis + 1);
    if (twist.kind == far_pool && !add_pool_rows(layout, twist, twins_pool_rows)) return {};
  }
  // A broadcast axis takes no room.
  Ints stored = layout.dims;
  for (const Twist& twist : twists) {
    if (twist.kind == broadcast) stored[twist.axis] = 1;
  }
  const auto arranged_strides = strides_of(arranged, stored);
  if (!arranged_strides) return std::nullopt;
  layout.strides = *arranged_strides;
  for (const Twist& twist : twists) {
    if (twist.kind == reversed) layout.strides[twist.axis] *= -1;
    if (twist.kind == broadcast) layout.strides[twist.axis] = 0;
    if (twist.kind == strides) layout.strides = twist.by;
    if (twist.kind == far_stride && !spread_far(layout, twist)) return std::nullopt;
    if (twist.kind == far_pool) layout.first = layout.pool_rows * layout.strides[twist.axis];
  }

  if (cell_count(layout.dims) == 0) return layout;
  layout.end = 1;
  for (std::size_t axis = 0; axis < layout.dims.size(); ++axis) {
    const Int reach = (layout.dims[axis] - 1) * layout.strides[axis];
    (reach < 0 ? layout.lowest : layout.end) += reach;
  }
  const Int spread = layout.end - layout.lowest;
  if (!layout.is_far && spread > std::max(widest_spread, cell_count(spec.dims))) return {};
  return layout;
}

Ints offsets_of(const Ints& dims, const Ints& strides, Int first) {
  if (cell_count(dims) == 0) return {};
  Ints offsets{first};
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    Ints longer(offsets.size() * dims[axis]);
    auto next = longer.begin();
    for (const Int outer : offsets) {
      for (Int i = 0; i < dims[axis]; ++i) *next++ = outer + i * strides[axis];
    }
    offsets = std::move(longer);
  }
  return offsets;
}

}  // namespace tensorlaws::detail
