// xtensor as a subject. Arguments pass straight through, except where a convention is named.

// xtensor 0.26 moved its headers into folders.
#if __has_include(<xtensor/containers/xarray.hpp>)
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xarray.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/views/xbroadcast.hpp>
#include <xtensor/views/xstrided_view.hpp>
#else
#include <xtensor/xadapt.hpp>
#include <xtensor/xarray.hpp>
#include <xtensor/xbroadcast.hpp>
#include <xtensor/xmanipulation.hpp>
#include <xtensor/xstrided_view.hpp>
#endif

#include <tensorlaws/gtest.hpp>

namespace {

using tensorlaws::Int;
using tensorlaws::Unsupported;

class Xtensor {
 public:
  using Tensor = xt::xarray<float>;
  using List = std::span<const Int>;

  static tensorlaws::Profile profile() {
    return {.aliasing = tensorlaws::Aliasing::all(tensorlaws::Alias::never)};
  }

  Tensor from_values(List dims, std::span<const float> values) {
    Tensor t = xt::adapt(std::vector(values.begin(), values.end()));
    t.reshape(sizes(dims));
    return t;
  }

  auto dims(const Tensor& t) { return t.shape(); }
  std::size_t numel(const Tensor& t) { return t.size(); }
  std::vector<float> values(const Tensor& t) { return {t.begin(), t.end()}; }

  float read(Tensor& t, List at) { return cell(t, at); }
  void write(Tensor& t, List at, float value) { cell(t, at) = value; }

  void assign(Tensor& target, Tensor& source) {
    if (target.shape() != source.shape()) throw Unsupported{"an assignment broadcasts"};
    xt::strided_view(target, xt::xstrided_slice_vector(target.dimension(), xt::all())) = source;
  }

  Tensor clone(Tensor& t) { return t; }

  /// xtensor reshapes in place, so this takes a copy.
  Tensor reshape(Tensor t, List dims) {
    t.reshape(std::vector(dims.begin(), dims.end()));
    return t;
  }

  Tensor permute(Tensor& t, List axes) {
    return xt::transpose(t, sizes(axes), xt::check_policy::full());
  }

  Tensor broadcast_to(Tensor& t, List dims) {
    Tensor result = xt::broadcast(t, sizes(dims));
    if (!std::ranges::equal(result.shape(), sizes(dims)))
      throw Unsupported{"both shapes broadcast"};
    return result;
  }

  Tensor slice(Tensor& t, Int axis, std::optional<Int> start, std::optional<Int> stop, Int step) {
    using xt::placeholders::_;
    if (start && stop) return along(t, axis, xt::range(*start, *stop, step));
    if (start) return along(t, axis, xt::range(*start, _, step));
    if (stop) return along(t, axis, xt::range(_, *stop, step));
    return along(t, axis, xt::range(_, _, step));
  }

  Tensor select(Tensor& t, Int axis, Int index) {
    const auto extent = static_cast<Int>(t.shape()[place_of(t, axis)]);
    if (index < -extent || index >= extent) throw Unsupported{"a view does not check its index"};
    return along(t, axis, index);
  }

  Tensor squeeze(Tensor& t, Int axis) {
    return xt::squeeze(t, place_of(t, axis), xt::check_policy::full());
  }
  Tensor unsqueeze(Tensor& t, Int axis) {
    return xt::expand_dims(t, unsigned_axis(axis, t.dimension() + 1));
  }
  Tensor flip(Tensor& t, Int axis) { return xt::flip(t, unsigned_axis(axis, t.dimension())); }

 private:
  static std::vector<std::size_t> sizes(List list) {
    if (std::ranges::any_of(list, [](Int entry) { return entry < 0; })) {
      throw Unsupported{"extents, axes and coordinates are unsigned"};
    }
    return {list.begin(), list.end()};
  }

  static std::size_t unsigned_axis(Int axis, std::size_t count) {
    const std::size_t place = sizes({&axis, 1}).front();
    if (place >= count) throw Unsupported{"an axis is not checked"};
    return place;
  }

  /// A slice has no axis argument: it has a place in a list.
  static std::size_t place_of(const Tensor& t, Int axis) {
    return unsigned_axis(axis < 0 ? axis + static_cast<Int>(t.dimension()) : axis, t.dimension());
  }

  static Tensor along(Tensor& t, Int axis, const xt::xstrided_slice<std::ptrdiff_t>& slice) {
    xt::xstrided_slice_vector slices(t.dimension(), xt::all());
    slices[place_of(t, axis)] = slice;
    return xt::strided_view(t, slices);
  }

  static float& cell(Tensor& t, List at) {
    const auto index = sizes(at);
    if (index.size() != t.dimension()) throw Unsupported{"at() broadcasts"};
    for (std::size_t k = 0; k < index.size(); ++k) {
      if (t.shape()[k] == 1 && index[k] > 0) throw Unsupported{"at() broadcasts"};
    }
    return at_each(t, index);
  }

  /// `t.at(index[0], index[1], ...)`
  static float& at_each(Tensor& t, const std::vector<std::size_t>& index, auto... taken) {
    if constexpr (sizeof...(taken) < 6) {
      if (sizeof...(taken) < index.size())
        return at_each(t, index, taken..., index[sizeof...(taken)]);
    }
    return t.at(taken...);
  }
};

}  // namespace

TENSORLAWS_SUITE(xtensor, Xtensor);
