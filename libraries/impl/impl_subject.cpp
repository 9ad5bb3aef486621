#include "libraries/impl/impl_subject.hpp"

#include <algorithm>

#include <tensorlaws/adapter/subject.hpp>
#include <tensorlaws/impl.hpp>

namespace tensorlaws::detail {
namespace {

template <class T>
T accepted(Result<T> result) {
  if (!result) throw Refused(result.error());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// For `impl::Tensor` or `impl::View`, which have the same operations.
template <class T>
class ImplAdapter {
 public:
  using Tensor = T;
  using List = std::span<const Int>;
  using Items = std::span<const SubscriptItem>;
  using Bound = std::optional<Int>;

  explicit ImplAdapter(const Profile& profile) : profile_(profile) {}

  T filled(List dims, float fill) {
    return accepted(impl::filled(ints(dims), fill, profile_.limits));
  }
  T from_values(List dims, std::span<const float> values) {
    return accepted(impl::from_values(ints(dims), values, profile_.limits));
  }

  Ints dims(const T& t) { return t.shape().dims(); }
  Int numel(const T& t) { return t.shape().numel(); }
  std::vector<F32> values(const T& t) {
    std::vector<F32> cells(t.shape().numel());
    accepted(impl::copy_to(t, cells));
    return cells;
  }

  F32 read(const T& t, List at) { return accepted(impl::read(t, ints(at))); }
  F32 read_flat(const T& t, Int index) { return accepted(impl::read_flat(t, index)); }
  std::optional<F32> observe(const T& t, std::uint32_t index) { return impl::observe(t, index); }
  void write(T& t, List at, float value) { accepted(impl::write(t, ints(at), value)); }
  void write_flat(T& t, Int index, float value) { accepted(impl::write_flat(t, index, value)); }
  void assign(T& target, T& source) { accepted(impl::assign(target, source)); }

  T clone(T& t) { return impl::clone(t); }
  T reshape(T& t, List dims) { return made<op::Reshape>(impl::reshape(t, ints(dims))); }
  T permute(T& t, List axes) { return made<op::Permute>(impl::permute(t, ints(axes))); }
  T transpose(T& t, Int a, Int b) { return made<op::Transpose>(impl::transpose(t, a, b)); }
  T broadcast_to(T& t, List dims) {
    return made<op::BroadcastTo>(impl::broadcast_to(t, ints(dims)));
  }
  T slice(T& t, Int axis, Bound start, Bound stop, Int step) {
    return made<op::Slice>(impl::slice(t, axis, start, stop, step));
  }
  T narrow(T& t, Int axis, Int start, Int length) {
    return made<op::Narrow>(impl::narrow(t, axis, start, length));
  }
  T select(T& t, Int axis, Int index) { return made<op::Select>(impl::select(t, axis, index)); }
  T squeeze(T& t, Int axis) { return made<op::Squeeze>(impl::squeeze(t, axis)); }
  T unsqueeze(T& t, Int axis) { return made<op::Unsqueeze>(impl::unsqueeze(t, axis)); }
  T flip(T& t, Int axis) { return made<op::Flip>(impl::flip(t, axis)); }

  T index_select(T& t, Int axis, List indices) {
    return accepted(impl::index_select(t, axis, ints(indices)));
  }
  T gather(T& t, Int axis, List dims, List indices) {
    return accepted(impl::gather(t, axis, ints(dims), ints(indices)));
  }
  T scatter(T& t, Int axis, List indices, T& source) {
    return accepted(impl::scatter(t, axis, ints(indices), source));
  }
  T subscript(T& t, Items items) {
    return made<op::Subscript>(impl::subscript(t, {items.begin(), items.end()}));
  }
  T replace(T& t, Items items, T& source) {
    return accepted(impl::replace(t, {items.begin(), items.end()}, source));
  }
  std::vector<T> split(T& t, Int axis, List sizes) {
    std::vector<T> pieces = accepted(impl::split(t, axis, ints(sizes)));
    for (T& piece : pieces) piece = made<op::Split>(std::move(piece));
    return pieces;
  }
  T concat(std::span<T* const> tensors, Int axis) {
    return accepted(impl::concat(views(tensors), axis));
  }
  T stack(std::span<T* const> tensors, Int axis) {
    return accepted(impl::stack(views(tensors), axis));
  }
  T pad(T& t, List before, List after, PadMode mode, float value) {
    return accepted(impl::pad(t, ints(before), ints(after), mode, value));
  }
  T tile(T& t, List counts) { return accepted(impl::tile(t, ints(counts))); }
  T repeat(T& t, Int axis, List counts) { return accepted(impl::repeat(t, axis, ints(counts))); }
  T roll(T& t, Int axis, Int shift) { return accepted(impl::roll(t, axis, shift)); }
  T where(T& t, std::span<const std::uint8_t> mask, T& other) {
    return accepted(impl::where(t, {mask.begin(), mask.end()}, other));
  }
  T pointwise(T& t) { return impl::pointwise(t); }

 private:
  static std::vector<impl::View> views(std::span<T* const> tensors) {
    std::vector<impl::View> all;
    for (const T* t : tensors) all.push_back(*t);
    return all;
  }

  static Ints ints(List list) { return {list.begin(), list.end()}; }

  template <class One>
  T made(Result<T> result) {
    const bool must_copy =
        std::is_same_v<T, impl::View> && alias_of(One{}, profile_.aliasing) == Alias::never;
    if (result && must_copy) return impl::clone(*result);
    return accepted(std::move(result));
  }

  const Profile& profile_;
};

class ImplSubject final : public Subject {
 public:
  explicit ImplSubject(bool views) : views_(views) {}

  Trace run(const Program& program, const Forecasts& forecasts, const Profile& profile,
            Progress& progress) override {
    const auto too_many_axes = [](const Forecast& made) {
      return made.dims.size() > impl::max_rank;
    };
    if (std::ranges::any_of(forecasts, too_many_axes))
      return {{.outcome = Outcome::unsupported, .message = "impl has at most 8 axes"}};
    const auto must_share = [&](const Op& op) {
      return alias_of(op, profile.aliasing) == Alias::always;
    };
    if (views_ || std::ranges::any_of(blank_ops(), must_share)) {
      ImplAdapter<impl::View> adapter(profile);
      return run_on(adapter, program, forecasts, progress);
    }
    ImplAdapter<impl::Tensor> adapter(profile);
    return run_on(adapter, program, forecasts, progress);
  }

  Declaration declaration() const override {
    return {views_ ? Profile::views() : Profile::spec(), operations_of<ImplAdapter<impl::View>>()};
  }

 private:
  bool views_;
};

}  // namespace

std::shared_ptr<Subject> impl_subject() { return std::make_shared<ImplSubject>(false); }

std::shared_ptr<Subject> impl_views_subject() { return std::make_shared<ImplSubject>(true); }

}  // namespace tensorlaws::detail
