#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>

#include <tensorlaws/core/f32.hpp>
#include <tensorlaws/impl/shape.hpp>
#include <utility>

// Each function means what its namesake in the reference does. A refusal allocates nothing.
namespace tensorlaws::impl {

namespace detail {
struct Access;
}

/// A shape, strides and an origin over cells that it shares and keeps alive. Copies share too.
class View {
 public:
  View(const View&) = default;
  View& operator=(const View&) = default;
  /// A view or a tensor that has been moved from is empty, with the shape `[0]`.
  View(View&& other) noexcept { *this = std::move(other); }
  View& operator=(View&& other) noexcept;
  ~View() = default;

  const Shape& shape() const { return shape_; }
  /// In cells. Those of a unit axis or an empty view mean nothing.
  std::span<const Int> strides() const { return {strides_.data(), shape_.rank()}; }
  /// The cell at coordinate 0.
  const F32* data() const { return origin_.get(); }
  F32* data() { return origin_.get(); }
  /// As the fields of `reference::Tensor`.
  F32 padding() const { return padding_; }
  const Limits& limits() const { return limits_; }

 private:
  friend detail::Access;
  View() = default;

  std::shared_ptr<F32> origin_;
  Shape shape_;
  std::array<Int, max_rank> strides_ = {};
  F32 padding_;
  Limits limits_;
};

std::optional<F32> checked_observe(const View& v, U32 index);
std::optional<F32> observe(const View& v, U32 index);
Result<F32> read(const View& v, const Ints& coordinate);
Result<F32> read_flat(const View& v, Int index);
Result<void> write(View& v, const Ints& coordinate, F32 value);
Result<void> write_flat(View& v, Int index, F32 value);

/// The two may overlap. A cell that a broadcast `target` names twice takes either value.
Result<void> assign(View& target, const View& source);

/// Copies the cells in row-major order into `out`, which holds exactly as many and none of `v`'s.
Result<void> copy_to(const View& v, std::span<F32> out);

/// Shares the cells of `v` where strides can express the result, and copies them otherwise.
Result<View> reshape(const View& v, const Ints& dims);

/// These share the cells of `v`, and move none.
Result<View> squeeze(const View& v, Int axis);
Result<View> unsqueeze(const View& v, Int axis);
Result<View> permute(const View& v, const Ints& axes);
Result<View> transpose(const View& v, Int a, Int b);
Result<View> broadcast_to(const View& v, const Ints& dims);
Result<View> slice(const View& v, Int axis, std::optional<Int> start, std::optional<Int> stop,
                   Int step);
Result<View> narrow(const View& v, Int axis, Int start, Int length);
Result<View> select(const View& v, Int axis, Int index);
Result<View> flip(const View& v, Int axis);

}  // namespace tensorlaws::impl
