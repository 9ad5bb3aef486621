#include <algorithm>
#include <variant>

#include "moves/positions.hpp"

namespace tensorlaws::impl {
namespace {

using namespace detail;

using tensorlaws::detail::is_ellipsis;
using tensorlaws::detail::picks_positions;
using tensorlaws::detail::takes_an_axis;

/// The cells that a subscript names among those of `input`.
class Selection {
 public:
  static Result<Selection> make(const Axes& input, const Subscript& items, const Limits& limits) {
    if (std::ranges::count_if(items, is_ellipsis) > 1 ||
        std::ranges::count_if(items, picks_positions) > 1)
      return refuse(Error::bad_subscript);
    const auto taken = static_cast<std::size_t>(std::ranges::count_if(items, takes_an_axis));
    if (taken > input.rank) return refuse(Error::coordinate_rank_mismatch);

    Selection s;
    std::size_t k = 0;
    const auto keep_whole = [&](std::size_t end) {
      for (; k < end; ++k) s.push(input.extents[k], input.strides[k]);
    };
    for (const SubscriptItem& one : items) {
      if (is_ellipsis(one)) {
        keep_whole(k + input.rank - taken);
      } else if (!takes_an_axis(one)) {
        s.push(1, 0);
      } else if (const auto error = s.take(one, input.extents[k], input.strides[k])) {
        return refuse(*error);
      } else {
        ++k;
      }
    }
    keep_whole(input.rank);

    if (const auto error = check_extents({&s.picked_, 1}, limits)) return refuse(*error);
    return Shape::make(s.axes.dims(), limits).map([&](const Shape& shape) {
      s.shape = shape;
      return s;
    });
  }

  /// Whether strides alone describe it.
  bool is_strided() const { return list_ == nullptr && mask_ == nullptr; }

  bool names_a_cell_twice() const {
    return list_ != nullptr && shape.numel() > 0 &&
           !check_distinct(*list_, picked_, 1, picked_from_);
  }

  /// Calls `use(position in the input, position in the selection)` along `picked_axis`.
  void for_each_pick(auto use) const {
    Int next = 0;
    if (list_ != nullptr) {
      for (const Int entry : *list_) use(entry < 0 ? entry + picked_from_ : entry, next++);
      return;
    }
    for (Int i = 0; const std::uint8_t chosen : *mask_) {
      if (chosen != 0) use(i, next++);
      ++i;
    }
  }

  Shape shape;
  Axes axes;
  Int shift = 0;
  std::size_t picked_axis = 0;

 private:
  /// One axis too many is enough for the refusal.
  void push(Int extent, Int stride) {
    if (axes.rank <= max_rank) axes.push(extent, stride);
  }

  std::optional<Error> take(const SubscriptItem& one, Int extent, Int stride) {
    if (const auto* index = std::get_if<Int>(&one)) {
      const auto position = from_front(*index, extent);
      if (!position) return Error::out_of_range;
      shift += *position * stride;
      return std::nullopt;
    }
    if (const auto* slice = std::get_if<item::Slice>(&one)) {
      if (slice->step == 0) return Error::zero_step;
      const auto [first, length] = range_of(extent, slice->start, slice->stop, slice->step);
      shift += first * stride;
      push(length, length > 1 ? stride * slice->step : stride);
      return std::nullopt;
    }
    if (const auto* list = std::get_if<item::List>(&one)) {
      list_ = &list->indices;
      if (!check_indices(*list_, extent)) return Error::out_of_range;
      picked_ = std::ssize(*list_);
    } else {
      mask_ = &std::get<item::Masked>(one).mask;
      if (std::ssize(*mask_) != extent) return Error::index_shape_mismatch;
      picked_ = extent - std::ranges::count(*mask_, 0);
    }
    picked_axis = axes.rank;
    picked_from_ = extent;
    push(picked_, stride);
    return std::nullopt;
  }

  const Ints* list_ = nullptr;
  const Mask* mask_ = nullptr;
  Int picked_ = 0;
  Int picked_from_ = 0;
};

Result<Shape> write_subscript(Output& output, const View& v, const Subscript& items) {
  const auto s = Selection::make(axes_of(v), items, v.limits());
  if (!s) return refuse(s.error());
  return output.write(s->axes.dims(), v.limits(), [&](F32* out, const Axes& axes) {
    const F32* in = v.data() + s->shift;
    if (s->is_strided()) return strided_copy(in, s->axes.steps(), out, axes.steps(), axes.dims());
    PlaneCopier planes(in, s->axes, out, axes, s->picked_axis);
    s->for_each_pick([&](Int position, Int place) { planes.copy(position, place); });
  });
}

Result<Shape> write_replace(Output& output, const View& v, const Subscript& items,
                            const View& source) {
  const auto s = Selection::make(dense_axes(v.shape()), items, v.limits());
  if (!s) return refuse(s.error());
  if (s->shape != source.shape()) return refuse(Error::shape_mismatch);
  if (s->names_a_cell_twice()) return refuse(Error::duplicate_index);
  return output.write(axes_of(v).dims(), v.limits(), [&](F32* out, const Axes& axes) {
    lay_out(v, out, axes.steps());
    if (s->shape.numel() == 0) return;
    if (s->is_strided()) return lay_out(source, out + s->shift, s->axes.steps());
    PlaneCopier planes(source.data(), axes_of(source), out + s->shift, s->axes, s->picked_axis);
    s->for_each_pick([&](Int position, Int place) { planes.copy(place, position); });
  });
}

}  // namespace

Result<View> subscript(const View& v, const Subscript& items) {
  if (std::ranges::any_of(items, picks_positions))
    return new_tensor(write_subscript, v, items).map(&Tensor::view);
  return Selection::make(axes_of(v), items, v.limits()).and_then([&](const Selection& s) {
    return Access::view(v, s.axes, s.shift, F32{});
  });
}

Result<Tensor> subscript(const Tensor& t, const Subscript& items) {
  return new_tensor(write_subscript, t, items);
}

Result<Shape> subscript(const View& v, const Subscript& items, std::span<F32> out) {
  return in_buffer(out, write_subscript, v, items);
}

Result<Tensor> replace(const View& v, const Subscript& items, const View& source) {
  return new_tensor(write_replace, v, items, source);
}

Result<Shape> replace(const View& v, const Subscript& items, const View& source,
                      std::span<F32> out) {
  return in_buffer(out, write_replace, v, items, source);
}

}  // namespace tensorlaws::impl
