#include "mutants/library.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>
#include <utility>

#include <tensorlaws/adapter.hpp>

namespace tensorlaws::detail::mutants {
namespace {

bool is_empty(List dims) { return std::ranges::count(dims, 0) > 0; }

Tensor without_axis(Tensor t, Int axis) {
  t.dims.erase(t.dims.begin() + axis);
  t.strides.erase(t.strides.begin() + axis);
  return t;
}

Tensor along(Tensor t, Int axis, Int first, Int step, Int length) {
  if (length > 0) t.offset += first * t.strides[axis];
  if (length > 1) t.strides[axis] *= step;
  t.dims[axis] = length;
  t.padding = {};
  return t;
}

}  // namespace

void Library::require(bool holds) {
  if (!holds) throw Refused();
}

F32& Library::cell(const Tensor& t, Int place) {
  if (place < 0 || place >= std::ssize(*t.storage)) std::abort();
  return (*t.storage)[place];
}

Ints Library::offsets(const Tensor& t) {
  if (is_empty(t.dims)) return {};
  Ints places{t.offset};
  for (Int k = 0; k < rank(t); ++k) {
    Ints inner(places.size() * t.dims[k]);
    auto next = inner.begin();
    for (const Int outer : places) {
      for (Int i = 0; i < t.dims[k]; ++i) *next++ = outer + i * t.strides[k];
    }
    places = std::move(inner);
  }
  return places;
}

Tensor Library::as_dense(Tensor t, List dims) {
  t.dims.assign(dims.begin(), dims.end());
  t.strides.assign(dims.size(), 0);
  // Unsigned, since a planted fault may let through extents that overflow.
  std::uint64_t stride = is_empty(dims) ? 0 : 1;
  for (std::size_t k = dims.size(); k-- > 0; stride *= dims[k])
    t.strides[k] = static_cast<Int>(stride);
  return t;
}

Tensor Library::allocate(List dims) {
  return as_dense({std::make_shared<std::vector<F32>>(count_of(dims))}, dims);
}

Int Library::count_of(List dims) {
  Int count = is_empty(dims) ? 0 : 1;
  for (const Int extent : dims)
    require(extent >= 0 && !__builtin_mul_overflow(count, extent, &count));
  return count;
}

Int Library::wrap(Int position, Int count) {
  require(position >= -count && position < count);
  return position < 0 ? position + count : position;
}

Int Library::locate(const Tensor& t, List at) {
  require(at.size() == t.dims.size());
  Int place = t.offset;
  for (Int k = 0; k < rank(t); ++k) place += wrap(at[k], t.dims[k]) * t.strides[k];
  return place;
}

Int Library::locate_flat(const Tensor& t, Int index) {
  Int rest = wrap(index, count_of(t.dims));
  Int place = t.offset;
  for (Int k = rank(t); k-- > 0; rest /= t.dims[k]) place += rest % t.dims[k] * t.strides[k];
  return place;
}

bool Library::is_contiguous(const Tensor& t) {
  const Ints dense = as_dense(t, t.dims).strides;
  for (Int k = 0; k < rank(t); ++k) {
    if (t.dims[k] != 1 && t.strides[k] != dense[k]) return is_empty(t.dims);
  }
  return true;
}

Ints Library::resolve(Int count, List dims) {
  Ints target(dims.begin(), dims.end());
  if (const auto inferred = std::ranges::find(target, -1); inferred != target.end()) {
    *inferred = 1;
    const Int others = count_of(target);
    require(others != 0);
    *inferred = count / others;
  }
  require(count_of(target) == count);
  return target;
}

void Library::copy(const Tensor& to, const Tensor& from) {
  const Ints targets = offsets(to);
  const Ints sources = offsets(from);
  for (std::size_t i = 0; i < sources.size(); ++i) cell(to, targets[i]) = cell(from, sources[i]);
}

Tensor Library::filled(List dims, float fill) {
  Tensor t = allocate(dims);
  std::ranges::fill(*t.storage, fill);
  t.padding = fill;
  return t;
}

Tensor Library::from_values(List dims, std::span<const float> values) {
  require(count_of(dims) == std::ssize(values));
  return as_dense({std::make_shared<std::vector<F32>>(values.begin(), values.end())}, dims);
}

std::vector<F32> Library::values(const Tensor& t) {
  const Ints places = offsets(t);
  std::vector<F32> cells(places.size());
  std::ranges::transform(places, cells.begin(), [&](Int place) { return cell(t, place); });
  return cells;
}

std::optional<F32> Library::observe(const Tensor& t, std::uint32_t index) {
  const Int count = count_of(t.dims);
  if (count == 0) return std::nullopt;
  const auto stored = static_cast<Int>(index % std::bit_ceil(static_cast<std::uint64_t>(count)));
  return stored < count ? cell(t, locate_flat(t, stored)) : t.padding;
}

void Library::assign(Tensor& target, Tensor& source) {
  require(target.dims == source.dims);
  copy(target, target.storage == source.storage ? Library::clone(source) : source);
}

Tensor Library::clone(Tensor& t) {
  Tensor result = allocate(t.dims);
  result.padding = t.padding;
  copy(result, t);
  return result;
}

Tensor Library::reshape(Tensor& t, List dims) {
  const Ints target = resolve(count_of(t.dims), dims);
  return as_dense(is_contiguous(t) ? t : Library::clone(t), target);
}

Tensor Library::permute(Tensor& t, List axes) {
  require(axes.size() == t.dims.size());
  Tensor result{t.storage, t.offset};
  std::vector<bool> seen(axes.size());
  for (const Int axis : axes) {
    const Int k = wrap(axis, rank(t));
    require(!seen[k]);
    seen[k] = true;
    result.dims.push_back(t.dims[k]);
    result.strides.push_back(t.strides[k]);
  }
  return result;
}

Tensor Library::transpose(Tensor& t, Int a, Int b) {
  a = wrap(a, std::max<Int>(rank(t), 1));
  b = wrap(b, std::max<Int>(rank(t), 1));
  Ints axes(t.dims.size());
  std::iota(axes.begin(), axes.end(), 0);
  if (a != b) std::swap(axes[a], axes[b]);
  return Library::permute(t, axes);
}

Tensor Library::broadcast_to(Tensor& t, List dims) {
  count_of(dims);
  const Int added = std::ssize(dims) - rank(t);
  require(added >= 0);
  Tensor result{t.storage, t.offset, {dims.begin(), dims.end()}, Ints(dims.size(), 0)};
  for (Int k = 0; k < rank(t); ++k) {
    require(t.dims[k] == 1 || t.dims[k] == dims[added + k]);
    if (t.dims[k] != 1) result.strides[added + k] = t.strides[k];
  }
  return result;
}

Tensor Library::slice(Tensor& t, Int axis, Bound start, Bound stop, Int step) {
  axis = wrap(axis, rank(t));
  require(step != 0);
  const Int extent = t.dims[axis];
  const Int back = step < 0 ? 1 : 0;
  const auto clamped = [&](Int bound) {
    return std::clamp(bound < 0 ? bound + extent : bound, -back, extent - back);
  };
  const Int first = start ? clamped(*start) : step < 0 ? extent - 1 : 0;
  const Int span = (stop ? clamped(*stop) : step < 0 ? -1 : extent) - first;
  const bool forward = span != 0 && (span < 0) == (step < 0);
  return along(t, axis, first, step, forward ? span / step + (span % step != 0 ? 1 : 0) : 0);
}

Tensor Library::narrow(Tensor& t, Int axis, Int start, Int length) {
  axis = wrap(axis, rank(t));
  if (start < 0) start += t.dims[axis];
  require(start >= 0 && length >= 0 && length <= t.dims[axis] - start);
  return along(t, axis, start, 1, length);
}

Tensor Library::select(Tensor& t, Int axis, Int index) {
  axis = wrap(axis, rank(t));
  return without_axis(along(t, axis, wrap(index, t.dims[axis]), 1, 1), axis);
}

Tensor Library::squeeze(Tensor& t, Int axis) {
  axis = wrap(axis, rank(t));
  require(t.dims[axis] == 1);
  return without_axis(t, axis);
}

Tensor Library::unsqueeze(Tensor& t, Int axis) {
  axis = wrap(axis, rank(t) + 1);
  Tensor result = t;
  result.dims.insert(result.dims.begin() + axis, 1);
  result.strides.insert(result.strides.begin() + axis, 1);
  return result;
}

Tensor Library::flip(Tensor& t, Int axis) { return Library::slice(t, axis, {}, {}, -1); }

}  // namespace tensorlaws::detail::mutants
