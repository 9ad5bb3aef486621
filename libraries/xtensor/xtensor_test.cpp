// xtensor as a subject. Arguments pass straight through, except where a convention is named.

// xtensor 0.26 moved its headers into folders.
#if __has_include(<xtensor/containers/xarray.hpp>)
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xarray.hpp>
#include <xtensor/core/xnoalias.hpp>
#include <xtensor/io/xnpy.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/misc/xpad.hpp>
#include <xtensor/views/xbroadcast.hpp>
#include <xtensor/views/xdynamic_view.hpp>
#include <xtensor/views/xindex_view.hpp>
#include <xtensor/views/xstrided_view.hpp>
#else
#include <xtensor/xadapt.hpp>
#include <xtensor/xarray.hpp>
#include <xtensor/xbroadcast.hpp>
#include <xtensor/xdynamic_view.hpp>
#include <xtensor/xindex_view.hpp>
#include <xtensor/xmanipulation.hpp>
#include <xtensor/xnoalias.hpp>
#include <xtensor/xnpy.hpp>
#include <xtensor/xpad.hpp>
#include <xtensor/xstrided_view.hpp>
#endif

#include <sstream>

#include <tensorlaws/gtest.hpp>

namespace {

using tensorlaws::Int;
using tensorlaws::Unsupported;
namespace item = tensorlaws::item;

class Xtensor {
 public:
  using Tensor = xt::xarray<float>;
  using List = std::span<const Int>;
  using Items = std::span<const tensorlaws::SubscriptItem>;
  using PickItems = std::span<const tensorlaws::PickItem>;
  using Tensors = std::span<Tensor* const>;

  static tensorlaws::Profile profile() {
    return {.aliasing = tensorlaws::Aliasing::all(tensorlaws::Alias::never)};
  }

  static std::vector<tensorlaws::Option> options() {
    return {{"exchange", {"adapt", "adapt_column_major", "npy", "npy_column_major"}}};
  }
  void begin(const tensorlaws::Choices& choices) { route_ = choices.text("exchange"); }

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
    precondition(std::ranges::count(dims, -1) < 2 &&
                 std::ranges::all_of(dims, [](Int extent) { return extent >= -1; }));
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
    return along(t, axis, range<xt::xstrided_slice<std::ptrdiff_t>>({start, stop, step}));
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

  Tensor index_select(Tensor& t, Int axis, List indices) {
    tensorlaws::Subscript items(place_of(t, axis), item::Slice{});
    items.emplace_back(item::List{{indices.begin(), indices.end()}});
    return subscript(t, items);
  }

  Tensor subscript(Tensor& t, Items items) { return xt::dynamic_view(t, slices_of(t, items)); }

  Tensor replace(Tensor t, Items items, Tensor& source) {
    stays_in_its_buffer(std::ranges::none_of(items, is_negative<tensorlaws::SubscriptItem>));
    auto place = xt::dynamic_view(t, slices_of(t, items));
    if (!std::ranges::equal(place.shape(), source.shape()))
      throw Unsupported{"an assignment broadcasts"};
    std::copy(source.begin(), source.end(), place.begin());
    return t;
  }

  std::vector<Tensor> split(Tensor& t, Int axis, List sizes) {
    const std::size_t place = place_of(t, axis);
    const auto extent = static_cast<Int>(t.shape()[place]);
    if (sizes.empty() || extent % std::ssize(sizes) != 0 ||
        std::ranges::count(sizes, extent / std::ssize(sizes)) != std::ssize(sizes))
      throw Unsupported{"the pieces of a split are equal"};
    const auto pieces = xt::split(t, sizes.size(), place);
    return {pieces.begin(), pieces.end()};
  }

  /// The number of inputs is static, so this joins two at a time.
  Tensor concat(Tensors tensors, Int axis) {
    for (const Tensor* one : tensors) not_vast(*one);
    Tensor joined = *tensors.front();
    const std::size_t place = place_of(joined, axis);
    for (const Tensor* next : tensors.subspan(1))
      joined = Tensor(xt::concatenate(xt::xtuple(joined, *next), place));
    return joined;
  }

  Tensor stack(Tensors tensors, Int axis) {
    const std::size_t place = unsigned_axis(axis, tensors[0]->dimension() + 1);
    for (const Tensor* one : tensors) precondition(one->shape() == tensors[0]->shape());
    if (tensors.size() == 2) return xt::stack(xt::xtuple(*tensors[0], *tensors[1]), place);
    if (tensors.size() == 3)
      return xt::stack(xt::xtuple(*tensors[0], *tensors[1], *tensors[2]), place);
    throw Unsupported{"the number of inputs is static"};
  }

  Tensor pad(Tensor& t, List before, List after, tensorlaws::PadMode mode, float value) {
    using enum tensorlaws::PadMode;
    if (mode == edge) throw Unsupported{"a pad has no edge mode"};
    precondition(before.size() == t.dimension() && after.size() == t.dimension());
    std::vector<std::vector<std::size_t>> widths;
    for (std::size_t k = 0; k < t.dimension(); ++k) {
      widths.push_back(sizes(std::array{before[k], after[k]}));
      const std::size_t widest = std::ranges::max(widths.back());
      precondition(mode == constant
                       ? widest <= INT32_MAX
                       : widest == 0 || widest + (mode == reflect ? 1 : 0) <= t.shape()[k]);
    }
    stays_in_its_buffer(assigns_to_views);
    return xt::pad(t, widths,
                   mode == constant  ? xt::pad_mode::constant
                   : mode == reflect ? xt::pad_mode::reflect
                                     : xt::pad_mode::wrap,
                   value);
  }

  Tensor tile(Tensor& t, List counts) {
    not_vast(t, counts);
    stays_in_its_buffer(assigns_to_views);
    return xt::tile(t, bounded(counts));
  }

  Tensor repeat(Tensor& t, Int axis, List counts) {
    const std::size_t place = place_of(t, axis);
    not_vast(t);
    if (counts.size() == 1) return xt::repeat(t, bounded(counts).front(), place);
    return xt::repeat(t, bounded(counts), place);
  }

  Tensor roll(Tensor& t, Int axis, Int shift) {
    const std::size_t place = place_of(t, axis);
    not_vast(t);
    const auto extent = static_cast<Int>(t.shape()[place]);
    if (shift < -most_turns * extent)
      throw Unsupported{"a negative shift takes a turn of a loop for each lap"};
    stays_in_its_buffer(shift <= extent);
    return xt::roll(t, shift, static_cast<std::ptrdiff_t>(place));
  }

  Tensor where(Tensor& t, std::span<const std::uint8_t> mask, Tensor& other) {
    precondition(mask.size() == t.size());
    xt::xarray<bool> chosen(t.shape());
    std::ranges::copy(mask, chosen.data());
    return xt::where(chosen, t, other);
  }

  Tensor pointwise(Tensor& t) { return t * 1.f; }

  void put(Tensor& t, PickItems items, Tensor& source) {
    stays_in_its_buffer(std::ranges::none_of(items, is_negative<tensorlaws::PickItem>));
    with_view(t, items, [&](auto view) {
      // A range that ends before it starts gets a huge extent.
      stays_in_its_buffer(std::ranges::none_of(
          view.shape(), [](std::size_t extent) { return extent > INT64_MAX; }));
      if (source.dimension() == 0) {
        view = source();
      } else {
        xt::noalias(view) = source;
      }
    });
  }

  Tensor triangle(Tensor& t, bool upper, Int diagonal) {
    precondition(t.dimension() >= 2 && std::in_range<int>(diagonal));
    if (upper) return xt::triu(t, static_cast<int>(diagonal));
    return xt::tril(t, static_cast<int>(diagonal));
  }

  Tensor exchange(Tensor& t) {
    if (!route_.ends_with("column_major")) return exchanged(t);
    return exchanged(xt::xarray<float, xt::layout_type::column_major>(t));
  }

  void permute_into(Tensor& t, List axes, Tensor& out) {
    xt::noalias(out) = xt::transpose(t, sizes(axes));
  }
  void broadcast_to_into(Tensor& t, List dims, Tensor& out) {
    xt::noalias(out) = xt::broadcast(t, sizes(dims));
  }
  void subscript_into(Tensor& t, Items items, Tensor& out) {
    xt::noalias(out) = xt::dynamic_view(t, slices_of(t, items));
  }
  void pointwise_into(Tensor& t, Tensor& out) { xt::noalias(out) = t * 1.f; }

 private:
  std::string route_;

  /// A longer loop would cost a deadline each time: see libraries/xtensor/known.
  static constexpr Int most_turns = 1 << 20;

  /// `pad` and `tile` rest on this: see libraries/xtensor/known/assign-to-a-strided-view.cpp.
  static constexpr bool assigns_to_views = XTENSOR_VERSION_MINOR != 24;

  static void not_vast(const Tensor& t, List counts = {}) {
    double turns = 1;
    for (const std::size_t extent : t.shape()) turns *= std::max(static_cast<double>(extent), 1.0);
    for (const Int count : counts) turns *= std::max(static_cast<double>(count), 1.0);
    if ((t.size() == 0 || std::ranges::count(counts, 0) > 0) && turns > most_turns)
      throw Unsupported{"the work on an empty array grows with its other extents"};
  }

  /// Such a write would spoil the other tensors of the case: see libraries/xtensor/known.
  static void stays_in_its_buffer(bool holds) {
    if (!holds) throw Unsupported{"a known defect would write outside the buffer"};
  }

  static void precondition(bool holds) {
    if (!holds) throw Unsupported{"the request breaks a precondition"};
  }

  /// No sum or product of sizes is checked for overflow.
  static std::vector<std::size_t> bounded(List list) {
    precondition(std::ranges::all_of(list, [](Int entry) { return entry <= INT32_MAX; }));
    return sizes(list);
  }

  template <class Slice>
  static Slice range(const item::Slice& slice) {
    using xt::placeholders::_;
    const auto [start, stop, step] = slice;
    precondition(step != 0);
    if (start && stop) return xt::range(*start, *stop, step);
    if (start) return xt::range(*start, _, step);
    if (stop) return xt::range(_, *stop, step);
    return xt::range(_, _, step);
  }

  template <class Item>
  static bool is_negative(const Item& one) {
    return std::holds_alternative<Int>(one) && std::get<Int>(one) < 0;
  }

  template <class Array>
  Tensor exchanged(const Array& array) const {
    if (route_.starts_with("adapt")) {
      return xt::adapt(array.data(), array.size(), xt::no_ownership(), array.shape(),
                       array.strides());
    }
    std::istringstream file(xt::dump_npy(array));
    return xt::load_npy<float>(file);
  }

  /// Each form of items that xtensor takes has a view of its own type.
  static void with_view(Tensor& t, PickItems items, auto use) {
    const auto* mask = items.size() == 1 ? std::get_if<item::MaskTensor>(items.data()) : nullptr;
    if (mask && mask->dims.size() == t.dimension()) {
      precondition(std::ranges::equal(sizes(mask->dims), t.shape()) &&
                   mask->mask.size() == t.size());
      xt::xarray<bool> chosen(t.shape());
      std::ranges::copy(mask->mask, chosen.data());
      use(xt::filter(t, chosen));
    } else if (!items.empty() && items.size() == t.dimension() &&
               std::ranges::all_of(items, is_vector)) {
      use(xt::index_view(t, coordinates_of(t, items)));
    } else {
      use(xt::dynamic_view(t, slices_of(t, as_subscript(items))));
    }
  }

  static bool is_vector(const tensorlaws::PickItem& one) {
    const auto* index = std::get_if<item::IndexTensor>(&one);
    return index && index->dims == tensorlaws::Ints{std::ssize(index->indices)};
  }

  /// They are unsigned, and are not checked.
  static std::vector<xt::xindex> coordinates_of(const Tensor& t, PickItems vectors) {
    std::vector<xt::xindex> coordinates(std::get<item::IndexTensor>(vectors[0]).indices.size());
    for (std::size_t axis = 0; axis < vectors.size(); ++axis) {
      const auto& indices = std::get<item::IndexTensor>(vectors[axis]).indices;
      if (indices.size() != coordinates.size()) throw Unsupported{"coordinates do not broadcast"};
      const auto extent = static_cast<Int>(t.shape()[axis]);
      for (std::size_t k = 0; k < indices.size(); ++k) {
        precondition(indices[k] >= -extent && indices[k] < extent);
        coordinates[k].push_back(indices[k] < 0 ? indices[k] + extent : indices[k]);
      }
    }
    return coordinates;
  }

  static tensorlaws::Subscript as_subscript(PickItems items) {
    if (std::ranges::count_if(items, is_vector) > 1)
      throw Unsupported{"each `keep` has an axis of its own"};
    tensorlaws::Subscript subscript;
    for (const auto& one : items) {
      if (is_vector(one)) {
        subscript.emplace_back(item::List{std::get<item::IndexTensor>(one).indices});
        continue;
      }
      std::visit(
          [&]<class Item>(const Item& basic) {
            if constexpr (std::is_convertible_v<Item, tensorlaws::SubscriptItem>) {
              subscript.emplace_back(basic);
            } else {
              throw Unsupported{"a view takes no mask, and no index but a vector"};
            }
          },
          one);
    }
    return subscript;
  }

  /// A view checks no index.
  static xt::xdynamic_slice_vector slices_of(const Tensor& t, Items items) {
    const auto count = [&]<class Item>(const Item&) {
      return std::ranges::count_if(
          items, [](const auto& one) { return std::holds_alternative<Item>(one); });
    };
    const Int spare = static_cast<Int>(t.dimension()) - std::ssize(items) + count(item::NewAxis{}) +
                      count(item::Ellipsis{});
    precondition(spare >= 0 && count(item::Ellipsis{}) < 2);
    auto extents = t.shape().begin();
    xt::xdynamic_slice_vector slices;
    for (const auto& one : items) {
      if (std::holds_alternative<item::NewAxis>(one)) {
        slices.emplace_back(xt::newaxis());
      } else if (std::holds_alternative<item::Ellipsis>(one)) {
        slices.emplace_back(xt::ellipsis());
        extents += spare;
      } else {
        slices.push_back(slice_of(one, static_cast<Int>(*extents++)));
      }
    }
    return slices;
  }

  static xt::xdynamic_slice<std::ptrdiff_t> slice_of(const tensorlaws::SubscriptItem& one,
                                                     Int extent) {
    const auto inside = [&](Int index) { return index >= -extent && index < extent; };
    if (const auto* slice = std::get_if<item::Slice>(&one))
      return range<xt::xdynamic_slice<std::ptrdiff_t>>(*slice);
    if (const auto* index = std::get_if<Int>(&one)) {
      precondition(inside(*index));
      return *index;
    }
    const auto* list = std::get_if<item::List>(&one);
    if (!list) throw Unsupported{"a view takes no mask"};
    precondition(std::ranges::all_of(list->indices, inside));
    return xt::keep(list->indices);
  }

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
