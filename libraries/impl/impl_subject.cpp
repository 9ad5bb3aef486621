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
  using Picks = std::span<const PickItem>;
  using Bound = std::optional<Int>;

  explicit ImplAdapter(const Profile& profile) : profile_(profile) {}

  T filled(List dims, float fill) {
    return accepted(impl::filled(listed(dims), fill, profile_.limits));
  }
  T from_values(List dims, std::span<const float> values) {
    return accepted(impl::from_bytes(listed(dims), std::as_bytes(values), profile_.limits));
  }

  Ints dims(const T& t) { return t.shape().dims(); }
  Int numel(const T& t) { return t.shape().numel(); }
  std::vector<F32> values(const T& t) {
    std::vector<F32> cells(t.shape().numel());
    accepted(impl::copy_to(t, cells));
    return cells;
  }

  F32 read(const T& t, List at) { return accepted(impl::read(t, listed(at))); }
  F32 read_flat(const T& t, Int index) { return accepted(impl::read_flat(t, index)); }
  std::optional<F32> observe(const T& t, std::uint32_t index) { return impl::observe(t, index); }
  void write(T& t, List at, float value) { accepted(impl::write(t, listed(at), value)); }
  void write_flat(T& t, Int index, float value) { accepted(impl::write_flat(t, index, value)); }
  void assign(T& target, T& source) { accepted(impl::assign(target, source)); }

  T clone(T& t) { return impl::clone(t); }
  T reshape(T& t, List dims) { return made<op::Reshape>(impl::reshape(t, listed(dims))); }
  T permute(T& t, List axes) { return made<op::Permute>(impl::permute(t, listed(axes))); }
  T transpose(T& t, Int a, Int b) { return made<op::Transpose>(impl::transpose(t, a, b)); }
  T broadcast_to(T& t, List dims) {
    return made<op::BroadcastTo>(impl::broadcast_to(t, listed(dims)));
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
    return accepted(impl::index_select(t, axis, listed(indices)));
  }
  T gather(T& t, Int axis, List dims, List indices) {
    return accepted(impl::gather(t, axis, listed(dims), listed(indices)));
  }
  T scatter(T& t, Int axis, List indices, T& source) {
    return accepted(impl::scatter(t, axis, listed(indices), source));
  }
  T subscript(T& t, Items items) { return made<op::Subscript>(impl::subscript(t, listed(items))); }
  T replace(T& t, Items items, T& source) {
    return accepted(impl::replace(t, listed(items), source));
  }
  std::vector<T> split(T& t, Int axis, List sizes) {
    std::vector<T> pieces = accepted(impl::split(t, axis, listed(sizes)));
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
    return accepted(impl::pad(t, listed(before), listed(after), mode, value));
  }
  T tile(T& t, List counts) { return accepted(impl::tile(t, listed(counts))); }
  T repeat(T& t, Int axis, List counts) { return accepted(impl::repeat(t, axis, listed(counts))); }
  T roll(T& t, Int axis, Int shift) { return accepted(impl::roll(t, axis, shift)); }
  T where(T& t, std::span<const std::uint8_t> mask, T& other) {
    return accepted(impl::where(t, listed(mask), other));
  }
  T pointwise(T& t) { return impl::pointwise(t); }
  T pick(T& t, Picks items) { return accepted(impl::pick(t, listed(items))); }
  void put(T& t, Picks items, T& source) { accepted(impl::put(t, listed(items), source)); }
  T put_copy(T& t, Picks items, T& source) {
    return accepted(impl::put_copy(t, listed(items), source));
  }
  T triangle(T& t, bool upper, Int diagonal) {
    return accepted(impl::triangle(t, upper, diagonal));
  }
  T exchange(T& t) { return impl::exchange(t); }

  void index_select_into(T& t, Int axis, List indices, T& out) {
    into(out, [&](auto... to) { return impl::index_select(t, axis, listed(indices), to...); });
  }
  void gather_into(T& t, Int axis, List dims, List indices, T& out) {
    into(out,
         [&](auto... to) { return impl::gather(t, axis, listed(dims), listed(indices), to...); });
  }
  void scatter_into(T& t, Int axis, List indices, T& source, T& out) {
    into(out, [&](auto... to) { return impl::scatter(t, axis, listed(indices), source, to...); });
  }
  void replace_into(T& t, Items items, T& source, T& out) {
    into(out, [&](auto... to) { return impl::replace(t, listed(items), source, to...); });
  }
  void concat_into(std::span<T* const> tensors, Int axis, T& out) {
    into(out, [&](auto... to) { return impl::concat(views(tensors), axis, to...); });
  }
  void stack_into(std::span<T* const> tensors, Int axis, T& out) {
    into(out, [&](auto... to) { return impl::stack(views(tensors), axis, to...); });
  }
  void pad_into(T& t, List before, List after, PadMode mode, float value, T& out) {
    into(out, [&](auto... to) {
      return impl::pad(t, listed(before), listed(after), mode, value, to...);
    });
  }
  void tile_into(T& t, List counts, T& out) {
    into(out, [&](auto... to) { return impl::tile(t, listed(counts), to...); });
  }
  void repeat_into(T& t, Int axis, List counts, T& out) {
    into(out, [&](auto... to) { return impl::repeat(t, axis, listed(counts), to...); });
  }
  void roll_into(T& t, Int axis, Int shift, T& out) {
    into(out, [&](auto... to) { return impl::roll(t, axis, shift, to...); });
  }
  void where_into(T& t, std::span<const std::uint8_t> mask, T& other, T& out) {
    into(out, [&](auto... to) { return impl::where(t, listed(mask), other, to...); });
  }
  void pick_into(T& t, Picks items, T& out) {
    into(out, [&](auto... to) { return impl::pick(t, listed(items), to...); });
  }
  void put_copy_into(T& t, Picks items, T& source, T& out) {
    into(out, [&](auto... to) { return impl::put_copy(t, listed(items), source, to...); });
  }
  void triangle_into(T& t, bool upper, Int diagonal, T& out) {
    into(out, [&](auto... to) { return impl::triangle(t, upper, diagonal, to...); });
  }

 private:
  static std::vector<impl::View> views(std::span<T* const> tensors) {
    std::vector<impl::View> all;
    for (const T* t : tensors) all.push_back(*t);
    return all;
  }

  /// `impl` writes only to a dense buffer that holds no input, and `out` may be any view. So the
  /// buffer is a copy of `out`, in which a cell that is left unwritten shows.
  static void into(T& out, auto operation) {
    if (accepted(operation()).shape() != out.shape()) throw Refused(Error::shape_mismatch);
    impl::Tensor buffer = impl::clone(out);
    accepted(operation(std::span(buffer.data(), buffer.shape().numel())));
    accepted(impl::assign(out, buffer));
  }

  template <class Entry>
  static std::vector<Entry> listed(std::span<const Entry> entries) {
    return {entries.begin(), entries.end()};
  }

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

  Trace run(const Program& program, const Forecasts& forecasts, const Profile& given,
            Progress& progress) override {
    Profile profile = given;
    if (program.setup.is_huge && profile.limits == spec_limits) profile.limits = wide_limits;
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
    return {.profile = views_ ? Profile::views() : Profile::spec(),
            .operations = operations_of<ImplAdapter<impl::View>>(),
            .destinations = destinations_of<ImplAdapter<impl::View>>(),
            .widens_limits = true};
  }

 private:
  bool views_;
};

}  // namespace

std::shared_ptr<Subject> impl_subject() { return std::make_shared<ImplSubject>(false); }

std::shared_ptr<Subject> impl_views_subject() { return std::make_shared<ImplSubject>(true); }

}  // namespace tensorlaws::detail
