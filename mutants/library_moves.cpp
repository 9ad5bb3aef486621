#include <algorithm>
#include <numeric>

#include "mutants/library.hpp"

namespace tensorlaws::detail::mutants {
namespace {

Int modulo(Int number, Int count) { return number % count + (number % count < 0 ? count : 0); }

Int padded(Int position, Int extent, PadMode mode) {
  if (mode == PadMode::wrap) return modulo(position, extent);
  if (mode == PadMode::edge || extent == 1) return std::clamp<Int>(position, 0, extent - 1);
  const Int folded = modulo(position, 2 * extent - 2);
  return std::min(folded, 2 * extent - 2 - folded);
}

}  // namespace

Int Library::sum_of(List terms) {
  Int sum = 0;
  for (const Int term : terms) require(term >= 0 && !__builtin_add_overflow(sum, term, &sum));
  return sum;
}

Tensor Library::remapped(const Tensor& t, Int axis, Int extent,
                         const std::function<Int(Int)>& source) {
  Tensor spread = t;
  spread.dims[axis] = extent;
  spread.strides[axis] = 0;
  Tensor result = allocate(spread.dims);
  const Ints places = offsets(spread);
  for (Int i = 0; i < std::ssize(places); ++i)
    cell(result, i) =
        cell(t, places[i] + source(i / result.strides[axis] % extent) * t.strides[axis]);
  return result;
}

Ints Library::gathered_offsets(const Tensor& t, Int axis, List dims, List indices) {
  require(count_of(dims) == std::ssize(indices) && dims.size() == t.dims.size());
  axis = wrap(axis, rank(t));
  Tensor spread = t;
  spread.dims[axis] = dims[axis];
  spread.strides[axis] = 0;
  require(std::ranges::equal(spread.dims, dims));
  Ints places = offsets(spread);
  for (std::size_t i = 0; i < places.size(); ++i)
    places[i] += wrap(indices[i], t.dims[axis]) * t.strides[axis];
  return places;
}

Library::Selection Library::selection(Tensor& t, Items items) {
  const Int spare = rank(t) - std::ranges::count_if(items, takes_an_axis);
  require(spare >= 0 && std::ranges::count_if(items, is_ellipsis) < 2 &&
          std::ranges::count_if(items, picks_positions) < 2);
  Selection chosen{t};
  chosen.view.padding = {};
  Tensor& view = chosen.view;
  Int axis = 0;
  for (const SubscriptItem& one : items) {
    if (const auto* index = std::get_if<Int>(&one)) {
      view = Library::select(view, axis, *index);
    } else if (const auto* range = std::get_if<item::Slice>(&one)) {
      view = Library::slice(view, axis++, range->start, range->stop, range->step);
    } else if (const auto* list = std::get_if<item::List>(&one)) {
      for (const Int entry : list->indices)
        chosen.positions.push_back(wrap(entry, view.dims[axis]));
      chosen.axis = axis++;
    } else if (const auto* masked = std::get_if<item::Masked>(&one)) {
      require(std::ssize(masked->mask) == view.dims[axis]);
      for (Int i = 0; i < view.dims[axis]; ++i) {
        if (masked->mask[i] != 0) chosen.positions.push_back(i);
      }
      chosen.axis = axis++;
    } else if (is_ellipsis(one)) {
      axis += spare;
    } else {
      view = Library::unsqueeze(view, axis++);
    }
  }
  return chosen;
}

Tensor Library::index_select(Tensor& t, Int axis, List indices) {
  axis = wrap(axis, rank(t));
  Ints positions;
  for (const Int entry : indices) positions.push_back(wrap(entry, t.dims[axis]));
  return remapped(t, axis, std::ssize(indices), [&](Int i) { return positions[i]; });
}

Tensor Library::gather(Tensor& t, Int axis, List dims, List indices) {
  const Ints places = gathered_offsets(t, axis, dims, indices);
  Tensor result = allocate(dims);
  for (Int i = 0; i < std::ssize(places); ++i) cell(result, i) = cell(t, places[i]);
  return result;
}

Tensor Library::scatter(Tensor& t, Int axis, List indices, Tensor& source) {
  Tensor result = Library::pointwise(t);
  const Ints targets = gathered_offsets(result, axis, source.dims, indices);
  const Ints sources = offsets(source);
  for (std::size_t i = 0; i < sources.size(); ++i)
    cell(result, targets[i]) = cell(source, sources[i]);
  return result;
}

Tensor Library::subscript(Tensor& t, Items items) {
  Selection chosen = selection(t, items);
  return chosen.axis ? Library::index_select(chosen.view, *chosen.axis, chosen.positions)
                     : chosen.view;
}

Tensor Library::replace(Tensor& t, Items items, Tensor& source) {
  Tensor result = Library::pointwise(t);
  auto [view, axis, positions] = selection(result, items);
  Ints dims = view.dims;
  if (axis) dims[*axis] = std::ssize(positions);
  require(dims == source.dims);
  if (!axis) copy(view, source);
  for (Int i = 0; i < std::ssize(positions); ++i)
    copy(Library::select(view, *axis, positions[i]), Library::select(source, *axis, i));
  return result;
}

std::vector<Tensor> Library::split(Tensor& t, Int axis, List sizes) {
  axis = wrap(axis, rank(t));
  require(!sizes.empty() && sum_of(sizes) == t.dims[axis]);
  std::vector<Tensor> pieces;
  Int start = 0;
  for (const Int size : sizes) {
    pieces.push_back(Library::narrow(t, axis, start, size));
    start += size;
  }
  return pieces;
}

Tensor Library::concat(Tensors tensors, Int axis) {
  Ints dims = tensors[0]->dims;
  axis = wrap(axis, std::ssize(dims));
  Ints sizes;
  for (const Tensor* one : tensors) {
    require(one->dims.size() == dims.size());
    dims[axis] = sizes.emplace_back(one->dims[axis]);
    require(one->dims == dims);
  }
  dims[axis] = sum_of(sizes);
  Tensor result = allocate(dims);
  const std::vector<Tensor> places = Library::split(result, axis, sizes);
  for (std::size_t i = 0; i < places.size(); ++i) copy(places[i], *tensors[i]);
  return result;
}

Tensor Library::stack(Tensors tensors, Int axis) {
  Ints dims = tensors[0]->dims;
  axis = wrap(axis, std::ssize(dims) + 1);
  for (const Tensor* one : tensors) require(one->dims == dims);
  dims.insert(dims.begin() + axis, std::ssize(tensors));
  Tensor result = allocate(dims);
  for (Int i = 0; i < std::ssize(tensors); ++i) copy(Library::select(result, axis, i), *tensors[i]);
  return result;
}

Tensor Library::pad(Tensor& t, List before, List after, PadMode mode, float value) {
  require(before.size() == t.dims.size() && after.size() == t.dims.size());
  Ints dims;
  for (Int k = 0; k < rank(t); ++k) {
    dims.push_back(sum_of(Ints{before[k], t.dims[k], after[k]}));
    require(mode == PadMode::constant || t.dims[k] > 0 || dims[k] == 0);
  }
  Tensor result = allocate(dims);
  for (Int i = 0; i < std::ssize(*result.storage); ++i) {
    Int place = t.offset;
    bool inside = true;
    for (Int k = 0; k < rank(t) && inside; ++k) {
      const Int position = i / result.strides[k] % dims[k] - before[k];
      inside = mode != PadMode::constant || (position >= 0 && position < t.dims[k]);
      if (inside) place += padded(position, t.dims[k], mode) * t.strides[k];
    }
    cell(result, i) = inside ? cell(t, place) : F32(value);
  }
  return result;
}

Tensor Library::tile(Tensor& t, List counts) {
  require(counts.size() == t.dims.size());
  Tensor spread{t.storage, t.offset};
  Ints dims;
  for (Int k = 0; k < rank(t); ++k) {
    dims.push_back(count_of(Ints{counts[k], t.dims[k]}));
    spread.dims.insert(spread.dims.end(), {counts[k], t.dims[k]});
    spread.strides.insert(spread.strides.end(), {0, t.strides[k]});
  }
  return as_dense(Library::pointwise(spread), dims);
}

Tensor Library::repeat(Tensor& t, Int axis, List counts) {
  axis = wrap(axis, rank(t));
  if (counts.size() == 1)
    return remapped(t, axis, count_of(Ints{counts[0], t.dims[axis]}),
                    [&](Int i) { return i / counts[0]; });
  require(std::ssize(counts) == t.dims[axis]);
  const Int total = sum_of(counts);
  Ints ends(counts.size());
  std::partial_sum(counts.begin(), counts.end(), ends.begin());
  return remapped(t, axis, total,
                  [&](Int i) { return std::ranges::upper_bound(ends, i) - ends.begin(); });
}

Tensor Library::roll(Tensor& t, Int axis, Int shift) {
  axis = wrap(axis, rank(t));
  const Int extent = t.dims[axis];
  return remapped(t, axis, extent,
                  [&](Int i) { return modulo(i - modulo(shift, extent), extent); });
}

Tensor Library::where(Tensor& t, Flags mask, Tensor& other) {
  require(t.dims == other.dims && count_of(t.dims) == std::ssize(mask));
  Tensor result = Library::pointwise(other);
  const Ints places = offsets(t);
  for (Int i = 0; i < std::ssize(mask); ++i) {
    if (mask[i] != 0) cell(result, i) = cell(t, places[i]);
  }
  return result;
}

Tensor Library::pointwise(Tensor& t) {
  Tensor result = allocate(t.dims);
  copy(result, t);
  return result;
}

}  // namespace tensorlaws::detail::mutants
