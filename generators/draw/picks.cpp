// The items of a `pick` or a `put`. The indices fall into bundles. Those of one bundle have one
// shape, and are read in step. Each bundle has axes of its own in the shape that all broadcast to.

#include <algorithm>
#include <utility>
#include <vector>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"

namespace tensorlaws::detail {
namespace {

using item::IndexTensor;
using item::MaskTensor;

IndexLayout some_layout(Draw& draw) {
  using enum IndexLayout;
  return draw.one_in(2) ? dense
                        : draw.pick<IndexLayout>(
                              {column_major, column_major, reversed, gappy, gappy, broadcast});
}

/// How many positions an entry of `type` can name.
Int reach_of(IndexType type, Int extent) {
  constexpr std::array<Int, 5> counts{std::numeric_limits<Int>::max(), Int{1} << 31, 1 << 15, 128,
                                      256};
  return std::min(extent, counts.at(static_cast<std::size_t>(type)));
}

/// `index`, with an entry of its own for each cell of `dims`.
void expand_to(IndexTensor& index, const Ints& dims) {
  Ints entries;
  for (Int cell = 0; cell < cell_count(dims); ++cell) {
    Int place = 0;
    Int stride = 1;
    for (Int back = 1, rest = cell; back <= std::ssize(index.dims); rest /= dims.end()[-back++]) {
      place += rest % dims.end()[-back] % index.dims.end()[-back] * stride;
      stride *= index.dims.end()[-back];
    }
    entries.push_back(index.indices[place]);
  }
  index.dims = dims;
  index.indices = std::move(entries);
}

class PickDraw {
 public:
  PickDraw(Draw& draw, const Ints& dims, Use use)
      : draw_(draw), dims_(dims), use_(use), rank_(std::ssize(dims)), along_(dims.size()) {}

  PickItems items() && {
    choose_axes();
    spend_on_the_other_axes();
    if (mask_rank_ > 0) add_mask();
    add_indices();
    return written_out();
  }

 private:
  /// A mask, a few indices, or both. Most stand side by side, and often on the first axes.
  void choose_axes() {
    const Int taken = draw_.one_in(5) ? rank_ : std::min(rank_, draw_.pick({1, 1, 1, 2, 2, 2, 3}));
    const Int first = draw_.one_in(3)   ? 0
                      : draw_.one_in(3) ? rank_ - taken
                                        : draw_.between(0, rank_ - taken);
    if (draw_.one_in(3)) {
      mask_rank_ = draw_.one_in(4) ? draw_.between(1, taken) : taken;
      mask_axis_ = draw_.one_in(2) ? first : first + taken - mask_rank_;
      if (nonzero_product(mask_dims()) > draw_.room()) mask_rank_ = 0;
    }
    const bool scatters = draw_.one_in(3);
    for (Int k = scatters ? 0 : first; k < (scatters ? rank_ : first + taken); ++k) {
      if (!is_masked(k)) indexed_.push_back(k);
    }
    draw_.shuffle(indexed_);
    indexed_.resize(taken - mask_rank_);
  }

  bool is_masked(Int axis) const { return axis >= mask_axis_ && axis < mask_axis_ + mask_rank_; }
  Ints mask_dims() const {
    return {dims_.begin() + mask_axis_, dims_.begin() + mask_axis_ + mask_rank_};
  }

  void spend_on_the_other_axes() {
    const bool are_whole = draw_.one_in(2);
    // An integer at either end most often stands apart from the indices.
    const Int end = draw_.one_in(3) ? draw_.pick({0, rank_ - 1}) : rank_;
    Ints kept{1};
    for (Int k = 0; k < rank_; ++k) {
      if (is_masked(k) || std::ranges::count(indexed_, k) > 0) continue;
      if (dims_[k] > 0 && (k == end || draw_.one_in(are_whole ? 10 : 4))) {
        along_[k] = draw_.spelled(draw_.position(dims_[k]), dims_[k]);
      } else {
        along_[k] = are_whole ? item::Slice{} : draw_.slice_item(dims_, k);
        sliced_.push_back(dims_[k]);
      }
      kept.push_back(dims_[k]);
    }
    cells_left_ = std::max<Int>(draw_.longest(kept, 0), 1);
    axes_left_ = draw_.profile().max_rank - (std::ssize(kept) - 1);
  }

  void add_mask() {
    MaskTensor mask{mask_dims(), {}, some_layout(draw_)};
    // At times each row is all true or all false, or like every other row.
    const Int count = cell_count(mask.dims);
    const Int row = mask.dims.back();
    const bool by_rows =
        count > 0 && mask_rank_ > 1 && (mask.layout == IndexLayout::broadcast || draw_.one_in(8));
    const bool rows_are_alike = draw_.one_in(2);
    const Int own = !by_rows ? count : rows_are_alike ? row : count / row;
    Mask part = draw_.mask(own);
    // A short mask would too often pick nothing.
    if (std::ranges::count(part, 1) == 0) part = draw_.mask(own);
    for (Int cell = 0; cell < count; ++cell)
      mask.mask.push_back(part[!by_rows ? cell : rows_are_alike ? cell % row : cell / row]);
    common_ = {std::ranges::count(mask.mask, 1)};
    cells_left_ = std::max<Int>(cells_left_ / std::max<Int>(common_[0], 1), 1);
    --axes_left_;
    along_[mask_axis_] = std::move(mask);
  }

  void add_indices() {
    const std::vector<IndexType>& types = draw_.profile().index_dtypes;
    const IndexType usual = draw_.one_in(3) ? types.front() : draw_.pick_from(types);
    const IndexLayout layout = some_layout(draw_);
    for (const Int k : indexed_) {
      along_[k] = IndexTensor{{},
                              {},
                              draw_.one_in(8) ? draw_.pick_from(types) : usual,
                              draw_.one_in(3) ? some_layout(draw_) : layout};
    }
    const bool are_in_step = draw_.one_in(2);
    for (auto next = indexed_.begin(); next != indexed_.end();) {
      if (mask_rank_ > 0 && are_in_step) {
        follow_the_mask(*next++);
        continue;
      }
      const auto end = are_in_step
                           ? indexed_.end()
                           : next + (draw_.one_in(4) ? draw_.between(1, indexed_.end() - next) : 1);
      add_bundle({next, end});
      next = end;
    }
    vary_and_spell();
  }

  IndexTensor& index_at(Int axis) { return std::get<IndexTensor>(along_[axis].value()); }
  Int reach_at(Int axis) { return reach_of(index_at(axis).type, dims_[axis]); }

  /// An entry for each true cell of the mask.
  void follow_the_mask(Int axis) {
    if (dims_[axis] == 0) return add_bundle({axis});
    index_at(axis).dims = {common_.back()};
    index_at(axis).indices = draw_.indices(reach_at(axis), common_.back(), Use::read);
  }

  Ints shape_of_a_bundle(Int places) {
    const bool may_be_scalar = places > 0 && (!common_.empty() || axes_left_ == 0);
    if (may_be_scalar && (axes_left_ == 0 || draw_.one_in(6)))
      return Ints(draw_.one_in(2) && !common_.empty() ? 1 : 0, 1);
    const Int most =
        std::min(cells_left_, use_ == Use::write || places == 0 ? places : cells_left_);
    // Equal extents let axes in a wrong order keep the right shape.
    const Int like = !sliced_.empty() && draw_.one_in(3) ? draw_.pick_from(sliced_) : 0;
    const Int count = std::min(most, like > 0 ? like : draw_.pick_count({places}, 0, use_));
    Ints dims(std::clamp<Int>(axes_left_, 1, draw_.pick({1, 1, 1, 2, 2, 3})), count == 0 ? 2 : 1);
    for (const Int prime : prime_factors(count)) dims[draw_.index(dims.size())] *= prime;
    if (count == 0) dims[draw_.index(dims.size())] = 0;
    axes_left_ -= std::ssize(dims);
    cells_left_ = std::max<Int>(cells_left_ / std::max<Int>(count, 1), 1);
    const Ints later(common_.size(), 1);
    common_.insert(common_.begin(), dims.begin(), dims.end());
    dims.insert(dims.end(), later.begin(), later.end());
    return dims;
  }

  /// Indices for `axes`. In a `put` they name no place twice.
  void add_bundle(const Ints& axes) {
    Ints reaches;
    for (const Int k : axes) reaches.push_back(reach_at(k));
    const Int places = std::min(cell_count(reaches), Int{1} << 62);
    const Ints shape = shape_of_a_bundle(places);
    // Places that follow a pattern tempt a slice, and so do entries that each follow their own.
    const bool by_place = use_ == Use::write || draw_.one_in(3);
    Ints flat = by_place ? draw_.indices(places, cell_count(shape), use_) : Ints();
    Ints in_order = axes;
    std::ranges::sort(in_order, std::greater());
    for (const Int k : in_order) {
      IndexTensor& index = index_at(k);
      index.dims = shape;
      if (!by_place) index.indices = draw_.indices(reach_at(k), cell_count(shape), use_);
      for (Int& place : flat)
        index.indices.push_back(std::exchange(place, place / reach_at(k)) % reach_at(k));
    }
  }

  void vary_and_spell() {
    bool may_differ_by_row = draw_.one_in(3) && cell_count(common_) <= draw_.room();
    for (const Int k : indexed_) {
      IndexTensor& index = index_at(k);
      if (cell_count(common_) <= draw_.room() &&
          (index.layout == IndexLayout::broadcast || draw_.one_in(8)))
        expand_to(index, common_);
      else if (std::exchange(may_differ_by_row, false))
        turn_each_row(index, reach_at(k));
      else if (draw_.one_in(3))
        index.dims.insert(index.dims.begin(), common_.size() - index.dims.size(), 1);
      spell(index, dims_[k]);
    }
  }

  /// As in `t[rows[:, None], columns]`, where each row has columns of its own. The entries for each
  /// place of the other bundles are turned alike, so those that differed still do.
  void turn_each_row(IndexTensor& index, Int reach) {
    const Ints own = index.dims;
    IndexTensor turns{common_, {}};
    for (std::size_t back = 1; back <= own.size(); ++back) {
      if (own[own.size() - back] != 1) turns.dims[common_.size() - back] = 1;
    }
    if (cell_count(common_) == 0) return;
    turns.indices = draw_.indices(reach, cell_count(turns.dims), Use::read);
    expand_to(turns, common_);
    expand_to(index, common_);
    for (std::size_t i = 0; i < turns.indices.size(); ++i) {
      Int& entry = index.indices[i];
      entry += entry < turns.indices[i] ? reach - turns.indices[i] : -turns.indices[i];
    }
  }

  /// A narrow type reaches the end of a long axis only by counting from there.
  void spell(IndexTensor& index, Int extent) {
    if (index.type == IndexType::u8) return;
    const Int reach = reach_of(index.type, extent);
    // Equal entries stay equal, so that they can still be broadcast.
    if (reach == extent && index.layout != IndexLayout::broadcast) {
      index.indices = draw_.spelled_indices(std::move(index.indices), extent);
    } else if (draw_.may_count_from_the_end(reach) && draw_.one_in(3)) {
      for (Int& entry : index.indices) entry -= reach;
    }
  }

  /// Whole slices are left to the end or to an ellipsis, and new axes come between the items.
  PickItems written_out() {
    PickItems items;
    for (std::optional<PickItem>& one : along_) {
      if (one) items.push_back(std::move(*one));
    }
    const auto is_whole = [](const PickItem& one) {
      const auto* slice = std::get_if<item::Slice>(&one);
      return slice && !slice->start && !slice->stop && slice->step == 1;
    };
    if (draw_.one_in(3)) {
      const auto first = std::find_if(items.begin() + draw_.between(0, std::ssize(items) / 2),
                                      items.end(), is_whole);
      items.insert(items.erase(first, std::find_if_not(first, items.end(), is_whole)),
                   item::Ellipsis{});
    } else if (!draw_.one_in(4)) {
      while (is_whole(items.back())) items.pop_back();
    }
    for (; axes_left_ > 0 && draw_.one_in(7); --axes_left_)
      items.insert(items.begin() + draw_.between(0, std::ssize(items)), item::NewAxis{});
    return items;
  }

  Draw& draw_;
  const Ints& dims_;
  Use use_;
  Int rank_;
  /// The item of each axis. A mask stands at the first of its own.
  std::vector<std::optional<PickItem>> along_;
  Ints indexed_;
  /// The extents of the axes that a slice takes.
  Ints sliced_;
  Int mask_axis_ = 0;
  Int mask_rank_ = 0;
  /// The shape that the indices so far broadcast to, and how much more it may grow.
  Ints common_;
  Int cells_left_ = 1;
  Int axes_left_ = 0;
};

}  // namespace

PickItems Draw::basic_items(const Ints& dims) {
  Subscript items = subscript(dims, Use::write);
  std::ranges::replace_if(items, picks_positions, item::Slice{});
  return as_pick_items(items);
}

PickItems Draw::pick_items(const Ints& dims, Use use) {
  if (dims.empty() || (use == Use::write && one_in(5))) return basic_items(dims);

  for (int tries = 0;; ++tries) {
    PickItems items = PickDraw(*this, dims, use).items();
    const bool suits =
        profile().integers_as_indices || !integers_move_the_indices(items, dims.size());
    if (suits || tries == 20) return items;
  }
}

Int Draw::diagonal(Int rows, Int columns) {
  if (one_in(3)) return 0;
  if (one_in(12)) return extreme(profile().min_argument < 0 && one_in(2));
  const Int below = std::min(rows, room_), above = std::min(columns, room_);
  const Int any = one_in(2)   ? pick({1, 1, -1, -1, 2, -2, above - below})
                  : one_in(3) ? pick({-below - 1, -below, 1 - below, above - 1, above, above + 1})
                              : between(-below, above);
  return std::clamp(any, profile().min_argument, profile().max_argument);
}

}  // namespace tensorlaws::detail
