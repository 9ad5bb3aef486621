// The arguments of the operations that pick, join, pad and repeat. Each keeps its result within the
// room of the case.

#include <algorithm>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"

namespace tensorlaws::detail {
namespace {

/// From 1 to `most`: a few, or at times any, often at or beside a whole number of vectors.
Int few_or_many(Draw& draw, Int most) {
  if (!draw.one_in(4)) return std::min(most, draw.pick({1, 2, 2, 2, 3, 3, 4, 5}));
  const Int any = draw.log_between(1, most);
  return std::min(most, any > 8 && draw.one_in(2) ? any / 8 * 8 + draw.between(-1, 1) : any);
}

bool gives_nothing(Draw& draw) {
  return draw.profile().empty_tensors && draw.one_in(draw.tiny() ? 14 : 40);
}

/// Which axes a request changes: one, the last two, all but the last, all, some, or none.
std::vector<bool> changed_axes(Draw& draw, const Ints& dims) {
  const std::size_t rank = dims.size();
  std::vector<bool> changed(rank);
  if (rank == 0 || draw.one_in(16)) return changed;
  const std::size_t way = draw.index(7);
  const std::size_t only = draw.axis(dims);
  for (std::size_t k = 0; k < rank; ++k) {
    changed[k] = way < 2    ? k == only
                 : way == 2 ? k + 2 >= rank
                 : way == 3 ? k + 1 < rank || rank == 1
                            : way == 4 || draw.one_in(2);
  }
  return changed;
}

Ints shuffled_axes(Draw& draw, const Ints& dims) {
  Ints axes = identity(dims.size());
  draw.shuffle(axes);
  return axes;
}

/// Up to `most`, and often where a reflection or a wrap of `extent` cells turns.
Int width(Draw& draw, Int extent, Int most) {
  if (!draw.one_in(3)) return few_or_many(draw, most);
  const Int laps = draw.pick({1, 1, 1, 2, 2, 3});
  return std::clamp<Int>(std::min(extent, most) * laps + draw.between(-2, 1), 0, most);
}

SubscriptItem list_or_mask(Draw& draw, const Ints& dims, std::size_t axis, Use use) {
  const Int extent = dims[axis];
  if (draw.one_in(2) && extent <= draw.room() && (extent > 0 || draw.scope().empty_mask_items))
    return item::Masked{draw.mask(extent)};
  const Int count = draw.pick_count(dims, axis, use);
  return item::List{draw.spelled_indices(draw.indices(extent, count, use), extent)};
}

}  // namespace

Int Draw::longest(const Ints& dims, std::size_t axis) const {
  const Int cells = std::min(room_, profile().limits.elements.value_or(room_));
  return std::min({cells / std::max<Int>(cells_across(dims, axis), 1), profile().max_argument,
                   profile().limits.extent.value_or(cells)});
}

Int Draw::pick_count(const Ints& dims, std::size_t axis, Use use) {
  const Int extent = dims[axis];
  if (extent == 0 || gives_nothing(*this)) return 0;
  const Int most = std::min(longest(dims, axis), use == Use::write ? extent : room_);
  if (one_in(3)) return few_or_many(*this, most);
  if (one_in(4)) return std::min(most, (extent - 1) / pick({2, 2, 3}) + 1);
  return std::min(most, one_in(2) ? extent : between(1, std::min(extent, most) * 3 / 2));
}

item::Slice Draw::slice_item(const Ints& dims, std::size_t axis) {
  if (one_in(4)) return {};
  // Among several slices, one with any bounds would too often leave nothing.
  const op::Slice any =
      dims[axis] > 0 && !one_in(dims.size()) ? stepped_slice(dims, axis) : slice(dims, axis);
  return {any.start, any.stop, any.step};
}

Subscript Draw::subscript(const Ints& dims, Use use) {
  const Int rank = std::ssize(dims);
  const std::size_t picking = rank > 0 && one_in(2) ? axis(dims) : dims.size();
  Int result_rank = rank;
  Subscript items;
  for (std::size_t k = 0; k < dims.size(); ++k) {
    if (k == picking) {
      items.push_back(list_or_mask(*this, dims, k, use));
    } else if (dims[k] > 0 && result_rank > profile().min_rank && one_in(4)) {
      items.emplace_back(spelled(position(dims[k]), dims[k]));
      --result_rank;
    } else {
      items.emplace_back(slice_item(dims, k));
    }
  }

  // Some axes, or none, are left to an ellipsis or to the end.
  const bool ellipsis = one_in(3);
  const Int spared = std::min(rank, pick({0, 0, 0, 1, 1, 2, rank - 1}));
  const Int count = std::max<Int>(spared, 0);
  const auto first = items.begin() + (ellipsis ? between(0, rank - count) : rank - count);
  result_rank += std::count_if(first, first + count, [](const SubscriptItem& one) {
    return std::holds_alternative<Int>(one);
  });
  const auto gap = items.erase(first, first + count);
  if (ellipsis) items.insert(gap, item::Ellipsis{});

  for (; result_rank < profile().max_rank && one_in(4); ++result_rank)
    items.insert(items.begin() + between(0, std::ssize(items)), item::NewAxis{});
  return items;
}

PadMode Draw::pad_mode() {
  using enum PadMode;
  if (!pad_mode_ || one_in(8))
    pad_mode_ =
        pick<PadMode>({constant, constant, constant, edge, edge, reflect, reflect, wrap, wrap});
  return *pad_mode_;
}

op::Pad Draw::pad(const Ints& dims, PadMode mode) {
  op::Pad pad{Ints(dims.size()), Ints(dims.size()), mode};
  // Only a constant should read the value.
  if (mode == PadMode::constant || one_in(2)) pad.value = constant();
  const bool narrow = profile().wide_pads == false && !profile().error_codes;
  const std::vector<bool> changed = changed_axes(*this, dims);
  const bool symmetric = one_in(3);
  const Int usual = one_in(3) ? pick({1, 1, 2, 3}) : 0;
  Ints result = dims;
  for (const Int k : shuffled_axes(*this, dims)) {
    if (!changed[k] || (dims[k] == 0 && mode != PadMode::constant)) continue;
    // Along a huge empty axis there is no room to count, and a few cells do.
    Int most = std::max<Int>(longest(result, k) - (dims[k] > room_ ? 0 : dims[k]), 0) / 2;
    if (dims[k] > room_) most = std::min({most, Int{3}, (profile().max_argument - dims[k]) / 2});
    if (narrow && mode == PadMode::reflect) most = std::min(most, dims[k] - 1);
    if (narrow && mode == PadMode::wrap) most = std::min(most, dims[k]);
    const auto side = [&] {
      return !symmetric && one_in(4) ? 0
             : usual > 0             ? std::min(usual, most)
                                     : width(*this, dims[k], most);
    };
    pad.before[k] = side();
    pad.after[k] = symmetric ? pad.before[k] : side();
    result[k] += pad.before[k] + pad.after[k];
  }
  return pad;
}

op::Tile Draw::tile(const Ints& dims) {
  Ints counts(dims.size(), 1);
  const std::vector<bool> changed = changed_axes(*this, dims);
  Ints result = dims;
  for (const Int k : shuffled_axes(*this, dims)) {
    if (!changed[k]) continue;
    counts[k] =
        few_or_many(*this, std::max<Int>(longest(result, k) / std::max<Int>(dims[k], 1), 1));
    result[k] *= counts[k];
  }
  if (!dims.empty() && gives_nothing(*this)) counts[index(counts.size())] = 0;
  return {counts};
}

Ints Draw::repeat_counts(const Ints& dims, std::size_t axis) {
  const Int extent = dims[axis];
  const Int total = longest(dims, axis);
  const Int usual = gives_nothing(*this)
                        ? 0
                        : few_or_many(*this, std::max<Int>(total / std::max<Int>(extent, 1), 1));
  if (extent > room_ || one_in(2)) return {usual};

  Ints counts(extent, usual);
  if (extent == 0) return counts;
  switch (index(6)) {
    case 0:
      if (one_in(2)) unbalance(counts);
      break;
    case 1:  // Alike but for one.
      counts[position(extent)] = std::max<Int>(usual + pick({-1, 1, -usual}), 0);
      break;
    case 2:  // As many as a single count would give.
      std::ranges::fill(counts, 0);
      for (const Int entry : indices(extent, extent * usual, Use::read)) ++counts[entry];
      break;
    case 3: {
      const Mask kept = mask(extent);
      for (Int i = 0; i < extent; ++i) counts[i] *= kept[i];
      break;
    }
    case 4: {
      std::ranges::fill(counts, 1);
      const Int place = position(extent);
      counts[place] = log_between(1, total - extent);
      break;
    }
    default:
      const Int least = between(0, 1);
      for (Int& count : counts) count = between(least, usual + 1);
  }
  Int left = std::max(total, extent);
  for (Int& count : counts) left -= count = std::min(count, left);
  return counts;
}

Int Draw::shift(Int extent) {
  const bool negative = profile().min_argument < 0 && one_in(2);
  if (one_in(8)) return extreme(negative);
  const Int lap = std::min(extent, Int{1} << 40);
  Int size = one_in(2) ? pick({0, 1, 1, 2, 3, lap / 2}) : position(std::max<Int>(lap, 1));
  if (one_in(3)) size += lap * pick({1, 1, 1, 2, 3, 100});
  return std::clamp(negative ? -size : size, profile().min_argument, profile().max_argument);
}

std::vector<Ints> Draw::joinable(const Ints& dims, std::size_t axis, std::size_t count) {
  const Int extent = dims[axis];
  const Int spare = extent > room_ ? static_cast<Int>(count) : longest(dims, axis) - extent;
  const Int most = std::max<Int>(spare / std::max<Int>(static_cast<Int>(count), 1),
                                 profile().empty_tensors ? 0 : 1);
  // Equal inputs tempt a `stack`, and so do those that are equal but for one.
  const bool equal = one_in(2);
  const Int usual = extent <= most && !one_in(4) ? extent : few_or_many(*this, most);
  const std::size_t odd_one = index(3 * count + 1);
  const bool with_empties = profile().empty_tensors && one_in(5);
  Ints lengths(count, usual);
  for (std::size_t i = 0; i < count; ++i) {
    if (!equal || i == odd_one)
      lengths[i] = one_in(3) ? between(std::min<Int>(most, 1), std::min(most, extent))
                             : few_or_many(*this, most);
    if (with_empties && one_in(2)) lengths[i] = 0;
  }
  if (equal && count > 1 && one_in(3)) unbalance(lengths);
  std::vector<Ints> shapes;
  for (const Int length : lengths) shapes.push_back(with_extent(dims, axis, length));
  return shapes;
}

}  // namespace tensorlaws::detail
