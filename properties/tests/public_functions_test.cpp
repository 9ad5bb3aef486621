// The oracle goes by the maps. This holds the functions that users call to the same laws.

#include <tensorlaws/gtest.hpp>
#include <tensorlaws/reference.hpp>

namespace {

using namespace tensorlaws;
namespace ref = reference;

struct PublicFunctions {
  using Tensor = ref::Tensor;
  using Bound = std::optional<Int>;
  using List = std::span<const Int>;
  using Items = std::span<const SubscriptItem>;
  using Picks = std::span<const PickItem>;
  using Tensors = std::span<Tensor* const>;

  static Profile profile() { return Profile::spec(); }
  static Ints ints(List list) { return {list.begin(), list.end()}; }
  template <class T>
  static T get(Result<T> result) {
    if (result) return *result;
    throw Refused{result.error()};
  }

  Tensor filled(List dims, float fill) { return get(ref::filled(ints(dims), fill)); }
  Tensor from_values(List dims, std::span<const float> values) {
    return get(ref::from_values(ints(dims), values));
  }
  Ints dims(const Tensor& t) { return t.dims; }
  Int numel(const Tensor& t) { return std::ssize(t.cells); }
  std::vector<F32> values(const Tensor& t) { return t.cells; }
  float read(const Tensor& t, List at) { return get(ref::read(t, ints(at))).value(); }
  float read_flat(const Tensor& t, Int index) { return get(ref::read_flat(t, index)).value(); }
  std::optional<float> observe(const Tensor& t, std::uint32_t index) {
    const auto seen = ref::observe(t, index);
    return seen ? std::optional(seen->value()) : std::nullopt;
  }
  void write(Tensor& t, List at, float value) { t = get(ref::write(t, ints(at), value)); }
  void write_flat(Tensor& t, Int index, float value) { t = get(ref::write_flat(t, index, value)); }
  void assign(Tensor& target, Tensor& source) { target = get(ref::assign(target, source)); }
  Tensor clone(Tensor& t) { return ref::clone(t); }
  Tensor reshape(Tensor& t, List dims) { return get(ref::reshape(t, ints(dims))); }
  Tensor permute(Tensor& t, List axes) { return get(ref::permute(t, ints(axes))); }
  Tensor transpose(Tensor& t, Int a, Int b) { return get(ref::transpose(t, a, b)); }
  Tensor broadcast_to(Tensor& t, List dims) { return get(ref::broadcast_to(t, ints(dims))); }
  Tensor slice(Tensor& t, Int axis, Bound start, Bound stop, Int step) {
    return get(ref::slice(t, axis, start, stop, step));
  }
  Tensor narrow(Tensor& t, Int axis, Int start, Int length) {
    return get(ref::narrow(t, axis, start, length));
  }
  Tensor select(Tensor& t, Int axis, Int index) { return get(ref::select(t, axis, index)); }
  Tensor squeeze(Tensor& t, Int axis) { return get(ref::squeeze(t, axis)); }
  Tensor unsqueeze(Tensor& t, Int axis) { return get(ref::unsqueeze(t, axis)); }
  Tensor flip(Tensor& t, Int axis) { return get(ref::flip(t, axis)); }

  static std::vector<Tensor> all(Tensors tensors) {
    std::vector<Tensor> copies;
    for (const Tensor* t : tensors) copies.push_back(*t);
    return copies;
  }

  Tensor index_select(Tensor& t, Int axis, List indices) {
    return get(ref::index_select(t, axis, ints(indices)));
  }
  Tensor gather(Tensor& t, Int axis, List dims, List indices) {
    return get(ref::gather(t, axis, ints(dims), ints(indices)));
  }
  Tensor scatter(Tensor& t, Int axis, List indices, Tensor& source) {
    return get(ref::scatter(t, axis, ints(indices), source));
  }
  Tensor subscript(Tensor& t, Items items) {
    return get(ref::subscript(t, {items.begin(), items.end()}));
  }
  Tensor replace(Tensor& t, Items items, Tensor& source) {
    return get(ref::replace(t, {items.begin(), items.end()}, source));
  }
  std::vector<Tensor> split(Tensor& t, Int axis, List sizes) {
    return get(ref::split(t, axis, ints(sizes)));
  }
  Tensor concat(Tensors tensors, Int axis) { return get(ref::concat(all(tensors), axis)); }
  Tensor stack(Tensors tensors, Int axis) { return get(ref::stack(all(tensors), axis)); }
  Tensor pad(Tensor& t, List before, List after, PadMode mode, float value) {
    return get(ref::pad(t, ints(before), ints(after), mode, value));
  }
  Tensor tile(Tensor& t, List counts) { return get(ref::tile(t, ints(counts))); }
  Tensor repeat(Tensor& t, Int axis, List counts) {
    return get(ref::repeat(t, axis, ints(counts)));
  }
  Tensor roll(Tensor& t, Int axis, Int shift) { return get(ref::roll(t, axis, shift)); }
  Tensor where(Tensor& t, std::span<const std::uint8_t> mask, Tensor& other) {
    return get(ref::where(t, {mask.begin(), mask.end()}, other));
  }
  Tensor pointwise(Tensor& t) { return ref::pointwise(t); }
  Tensor pick(Tensor& t, Picks items) { return get(ref::pick(t, {items.begin(), items.end()})); }
  void put(Tensor& t, Picks items, Tensor& source) {
    t = get(ref::put(t, {items.begin(), items.end()}, source));
  }
  Tensor put_copy(Tensor& t, Picks items, Tensor& source) {
    return get(ref::put_copy(t, {items.begin(), items.end()}, source));
  }
  Tensor triangle(Tensor& t, bool upper, Int diagonal) {
    return get(ref::triangle(t, upper, diagonal));
  }
  Tensor exchange(Tensor& t) { return ref::exchange(t); }
};

}  // namespace

TENSORLAWS_SUITE(reference_functions, PublicFunctions);
