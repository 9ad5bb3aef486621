// One request on a tensor that is too large to model. Each function is one form of a law.

#include <numeric>

#include "properties/huge_clause.hpp"

namespace tensorlaws::detail::huge_laws {
namespace {

constexpr Int length = HugeScript::length;

Int last_axis(const Ints& dims) { return std::ssize(dims) - 1; }
Int long_axis(const Ints& dims) { return std::ranges::max_element(dims) - dims.begin(); }

using Shape = Ints (HugeScript::*)();
constexpr Shape block = &HugeScript::block;
constexpr Shape rows = &HugeScript::rows;
constexpr Shape line = &HugeScript::line;

/// `request` on a new tensor of such a shape.
HugeForm on(Shape shape, void (*request)(HugeScript&, const Named&)) {
  return [=](HugeScript& s) { request(s, s.source((s.*shape)())); };
}

/// A tensor of such a shape, but with `extent` along its long axis.
Named thin(HugeScript& s, const Ints& dims, Int extent) {
  return s.source(with_extent(dims, long_axis(dims), extent));
}

/// The usual axis of a block. Other shapes are there for their long one.
Int axis_for(HugeScript& s, const Named& t) {
  return long_axis(t.dims) == 0 ? s.axis(t.dims) : long_axis(t.dims);
}

template <class Plain>
void plain(HugeScript& s, const Named& t) {
  s.show(t, Plain{});
}

void assign(HugeScript& s, const Named& t) {
  s.assign(t, s.source(t.dims));
  s.inspect(t);
}

/// The axes in order, but for `axis` and its neighbour.
Ints swapping(const Ints& dims, Int axis) {
  Ints axes(dims.size());
  std::iota(axes.begin(), axes.end(), 0);
  std::swap(axes[axis], axes[axis == last_axis(dims) ? std::max<Int>(axis - 1, 0) : 0]);
  if (axis == 0 && dims.size() > 1) std::swap(axes[0], axes[1]);
  return axes;
}

void permute(HugeScript& s, const Named& t) {
  s.show_a_copy(t, op::Permute{swapping(t.dims, s.axis(t.dims))});
}

/// Of rank 5 where that is allowed, with no two axes that can be merged.
void permute_many_axes(HugeScript& s) {
  Ints dims = s.block();
  dims = {length, 3, std::max<Int>(dims.back() / 6, 2), 2, dims.back()};
  Ints axes{3, 2, 1, 0, 4};
  if (s.profile().max_rank < 5) {
    dims.erase(dims.begin() + 3);
    axes = {2, 1, 0, 3};
  }
  s.show_a_copy(s.source(dims), op::Permute{axes});
}

void transpose(HugeScript& s, const Named& t) {
  const Int axis = s.axis(t.dims);
  s.show_a_copy(t, op::Transpose{{axis, axis == 1 ? 0 : std::min<Int>(1, last_axis(t.dims))}});
}

Named square(HugeScript& s) {
  Ints dims = s.line();
  if (dims.size() < 2) dims.push_back(length);
  dims.end()[-2] = length - s.between(0, 3);
  return s.source(dims);
}

void transpose_a_square(HugeScript& s) {
  const Named t = square(s);
  s.show_a_copy(t, op::Transpose{{last_axis(t.dims) - 1, last_axis(t.dims)}});
}

/// Of a view where there are any, since that must copy.
void reshape(HugeScript& s, const Named& t) {
  const bool has_views = s.gives_a_view(op::Permute{});
  const Named view = has_views ? s.offer(t, op::Permute{swapping(t.dims, 0)}).made.value_or(t) : t;
  Ints dims = view.dims;
  std::ranges::reverse(dims);
  s.show(view, op::Reshape{dims});
}

void flatten(HugeScript& s, const Named& t) {
  Ints dims = s.line();
  dims.back() = -1;
  s.show(t, op::Reshape{dims});
}

void squeeze(HugeScript& s) {
  Ints dims = s.block();
  if (dims.size() < 2) throw OutsideScope{"a rank is outside the profile's range"};
  dims.insert(dims.begin() + 1, 1);
  if (std::ssize(dims) > s.profile().max_rank) dims.pop_back();
  s.show(s.source(dims), op::Squeeze{1});
}

void unsqueeze(HugeScript& s) {
  Ints dims = s.block();
  if (std::ssize(dims) == s.profile().max_rank && dims.size() > 1) dims.pop_back();
  s.show(s.source(dims), op::Unsqueeze{1});
}

template <Shape shape>
void broadcast(HugeScript& s) {
  const Ints dims = (s.*shape)();
  const Int axis = shape == line ? last_axis(dims) : s.axis(dims);
  s.show_a_copy(s.source(with_extent(dims, axis, 1)), op::BroadcastTo{dims});
}

void slice(HugeScript& s, const Named& t) { s.show_a_copy(t, op::Slice{axis_for(s, t), 1}); }

void slice_sparsely(HugeScript& s, const Named& t) {
  const bool is_backward = s.profile().negative_steps && s.one_in(2);
  s.show_a_copy(t, op::Slice{.axis = 0, .step = is_backward ? -7 : 7});
}

void narrow(HugeScript& s, const Named& t) {
  s.show(t, op::Narrow{long_axis(t.dims), 2, length - 3});
}

void select(HugeScript& s, const Named& t) {
  const Int axis = axis_for(s, t);
  s.show(t, op::Select{axis, t.dims[axis] - 1});
}

void split(HugeScript& s, const Named& t) {
  const Int last = s.between(1, 3);
  s.show(t, op::Split{long_axis(t.dims), {length - last, last}, Piece{1}});
}

void flip(HugeScript& s, const Named& t) { s.show_a_copy(t, op::Flip{axis_for(s, t)}); }

void roll(HugeScript& s, const Named& t) {
  const Int axis = axis_for(s, t);
  s.show(t, op::Roll{axis, s.pick({3, t.dims[axis] - 3})});
}

void select_every_row(HugeScript& s, const Named& t) {
  s.show(t, op::IndexSelect{0, s.shuffled(t.dims[0])});
}

void select_a_few(HugeScript& s, const Named& t) {
  s.show(t, op::IndexSelect{long_axis(t.dims), s.positions()});
}

void select_rows_often(HugeScript& s) {
  const Ints dims = s.rows();
  Ints indices = s.shuffled(dims[0]);
  for (Int& index : indices) index %= 3;
  s.show(s.source(with_extent(dims, 0, 3)), op::IndexSelect{0, indices});
}

/// An index has an entry for each cell of its result, so all other axes are short.
Named few_lines(HugeScript& s) {
  Ints dims = s.line();
  if (dims.size() < 2) dims.push_back(length);
  dims.end()[-2] = s.between(40, 60);
  return s.source(dims);
}

/// A few positions along the last axis, for each line of `t`.
op::Gather in_each_line(HugeScript& s, const Named& t) {
  op::Gather request{last_axis(t.dims), with_extent(t.dims, last_axis(t.dims), 5)};
  while (std::ssize(request.indices) < cell_count(request.dims))
    std::ranges::copy(s.positions(), std::back_inserter(request.indices));
  return request;
}

void gather(HugeScript& s, const Named& t) { s.show(t, in_each_line(s, t)); }

void scatter(HugeScript& s, const Named& t) {
  const auto [axis, dims, indices] = in_each_line(s, t);
  s.show(t, op::Scatter{axis, indices, s.source(dims).slot});
}

/// `last` on the long axis, and whole slices before it.
Subscript items_for(const Named& t, SubscriptItem last) {
  Subscript items(long_axis(t.dims), item::Slice{});
  items.push_back(std::move(last));
  return items;
}

void subscript_every_row(HugeScript& s, const Named& t) {
  s.show(t, op::Subscript{{item::List{s.shuffled(t.dims[0])}, item::Slice{1}}});
}

void subscript_a_few(HugeScript& s, const Named& t) {
  s.show(t, op::Subscript{items_for(t, item::List{s.positions()})});
}

void replace(HugeScript& s, const Named& t) {
  Subscript items = items_for(t, item::Slice{length - 3});
  while (items.size() < t.dims.size()) items.emplace_back(item::Slice{1, 5});
  const Named cells = s.source(s.dims_after(t, op::Subscript{items}).value());
  s.show(t, op::Replace{items, cells.slot});
}

/// An index for each axis, but for the last of a block. The long one has both its ends.
PickItems indices_for(HugeScript& s, const Named& t) {
  PickItems items;
  for (const Int extent : t.dims) {
    if (items.size() > 1 && items.size() + 1 == t.dims.size() && extent != length) break;
    const Ints entries = extent == length ? s.positions() : Ints{0, extent - 1, 0, 0, extent - 1};
    items.emplace_back(item::IndexTensor{{5}, entries, s.profile().index_dtypes.front()});
  }
  return items;
}

void pick_a_few(HugeScript& s, const Named& t) { s.show(t, op::Pick{indices_for(s, t)}); }

void pick_every_row(HugeScript& s, const Named& t) {
  const IndexType type = s.profile().index_dtypes.front();
  s.show(t, op::Pick{{item::IndexTensor{{t.dims[0]}, s.shuffled(t.dims[0]), type}}});
}

template <class Put>
Put some_put(HugeScript& s, const Named& t) {
  const PickItems items = indices_for(s, t);
  return {items, s.source(s.dims_after(t, op::Pick{items}).value()).slot};
}

void put(HugeScript& s, const Named& t) {
  s.perform(t, some_put<op::Put>(s, t));
  s.inspect(t);
}

void put_copy(HugeScript& s, const Named& t) { s.show(t, some_put<op::PutCopy>(s, t)); }

void concat(HugeScript& s, const Named& t) {
  const Int axis = axis_for(s, t);
  s.show(t, op::Concat{{s.source(with_extent(t.dims, axis, 1)).slot}, axis});
}

void concat_thirds(HugeScript& s, const Named& t) {
  s.show(t, op::Concat{{s.source(t.dims).slot, t.slot}, s.axis(t.dims)});
}

void stack(HugeScript& s) {
  Ints dims = s.block();
  if (std::ssize(dims) == s.profile().max_rank && dims.size() > 1) dims.pop_back();
  const Named t = s.source(dims);
  s.show(t, op::Stack{{s.source(dims).slot, t.slot}, s.axis(dims)});
}

op::Pad narrow_pad(HugeScript& s, const Named& t) {
  const Ints none(t.dims.size(), 0);
  const Int axis = axis_for(s, t);
  return {with_extent(none, axis, 1),
          with_extent(with_extent(none, axis, 1), long_axis(t.dims), 2)};
}

void pad(HugeScript& s, const Named& t) {
  op::Pad request = narrow_pad(s, t);
  request.value = s.mark();
  s.show(t, request);
}

/// The constant is 0, which is all that some libraries take.
template <PadMode mode>
void pad_in_mode(HugeScript& s, const Named& t) {
  op::Pad request = narrow_pad(s, t);
  request.mode = mode;
  s.show(t, request);
}

template <Shape shape>
void pad_widely(HugeScript& s) {
  const Ints dims = (s.*shape)();
  const Ints none(dims.size(), 0);
  const Named t = thin(s, dims, 2);
  s.show(t, op::Pad{with_extent(none, long_axis(dims), length), none, PadMode::constant, s.mark()});
}

void tile(HugeScript& s, const Named& t) {
  s.show(t, op::Tile{with_extent(Ints(t.dims.size(), 1), s.axis(t.dims), 3)});
}

void tile_often(HugeScript& s) {
  const Ints dims = s.line();
  s.show(thin(s, dims, 29), op::Tile{dims});
}

void repeat(HugeScript& s, const Named& t) { s.show(t, op::Repeat{s.axis(t.dims), {3}}); }

void repeat_often(HugeScript& s) {
  const Ints dims = s.line();
  s.show(thin(s, dims, 29), op::Repeat{last_axis(dims), {length}});
}

void triangle(HugeScript& s, const Named& t) {
  if (t.dims.size() < 2) throw OutsideScope{"a rank is outside the profile's range"};
  const bool upper = s.one_in(2);
  s.show(t, op::Triangle{upper, s.between(-2, 2)});
}

/// The last few rows: a small tensor, whose offset alone is huge.
Named far_view(HugeScript& s, const Named& t) {
  const Int axis = long_axis(t.dims);
  if (s.has<op::Slice>()) return s.apply(t, op::Slice{axis, length - 3});
  if (s.has<op::Narrow>()) return s.apply(t, op::Narrow{axis, length - 3, 3});
  return t;
}

Ints last_cell(Ints dims) {
  for (Int& extent : dims) --extent;
  return dims;
}

void read(HugeScript& s, const Named& t) {
  const Named view = far_view(s, t);
  const Named copy = view.slot == t.slot ? t : s.offer(view, op::Clone{}).made.value_or(view);
  s.offer(view, op::Read{last_cell(view.dims)});
  s.offer(view, op::ReadFlat{1});
  s.offer(t, op::ReadFlat{-1});
  if (copy.slot != view.slot) s.inspect(view);
  s.inspect(copy);
}

void write(HugeScript& s, const Named& t) {
  const Named view = far_view(s, t);
  s.write(view, last_cell(view.dims), s.mark());
  s.offer(view, op::WriteFlat{1, s.mark()});
  s.write(t, with_extent(last_cell(t.dims), long_axis(t.dims), length - 5), s.mark());
  s.inspect(t);
  if (view.slot != t.slot) s.inspect(view);
}

/// Its count can be any number, such as the limit itself.
void fill_a_line(HugeScript& s) { s.inspect(s.filled(s.line(), s.mark())); }
void fill_a_block(HugeScript& s) { s.inspect(s.filled(s.block(), s.mark())); }

void broadcast_a_block(HugeScript& s) {
  const Ints dims = s.block();
  s.show(thin(s, dims, 1), op::BroadcastTo{dims});
}

}  // namespace

std::vector<HugeClause> family() {
  const HugeForm no_axis;
  const auto on_few_lines = [](auto request) -> HugeForm {
    return [=](HugeScript& s) { request(s, few_lines(s)); };
  };
  return {
      {"huge.read",
       "a read through a far view gives its parent's cell",
       {},
       on(block, read),
       on(line, read)},
      {"huge.write", "a write through a far view changes that cell alone", ops<op::Write>(),
       on(block, write), on(line, write)},
      {"huge.clone", "a huge clone has the same cells", ops<op::Clone>(),
       on(block, plain<op::Clone>), on(line, plain<op::Clone>)},
      {"huge.assign", "a huge target gets its source's cells", ops<op::Assign>(),
       on(block, assign)},
      {"huge.permute",
       "a huge permute follows its map",
       ops<op::Permute>(),
       on(block, permute),
       no_axis,
       {permute_many_axes}},
      {"huge.transpose",
       "a huge transpose follows its map",
       ops<op::Transpose>(),
       on(block, transpose),
       no_axis,
       {transpose_a_square}},
      {"huge.reshape", "a huge reshape keeps the cells in order", ops<op::Reshape>(),
       on(block, reshape), on(block, flatten)},
      {"huge.squeeze",
       "a huge squeeze keeps the cells in order",
       ops<op::Squeeze>(),
       squeeze,
       no_axis,
       {},
       op::Squeeze{}},
      {"huge.unsqueeze",
       "a huge unsqueeze keeps the cells in order",
       ops<op::Unsqueeze>(),
       unsqueeze,
       no_axis,
       {},
       op::Unsqueeze{}},
      {"huge.broadcast", "a huge broadcast follows its map", ops<op::BroadcastTo>(),
       broadcast<block>, broadcast<line>},
      {"huge.slice",
       "a huge slice follows its map",
       ops<op::Slice>(),
       on(block, slice),
       on(line, slice),
       {on(block, slice_sparsely)}},
      {"huge.narrow",
       "a huge narrow follows its map",
       ops<op::Narrow>(),
       on(block, narrow),
       no_axis,
       {},
       op::Narrow{}},
      {"huge.select",
       "a select from a huge tensor follows its map",
       ops<op::Select>(),
       on(block, select),
       no_axis,
       {},
       op::Select{}},
      {"huge.split",
       "the last piece of a huge tensor follows its map",
       ops<op::Split>(),
       on(block, split),
       no_axis,
       {},
       op::Split{}},
      {"huge.flip", "a huge flip follows its map", ops<op::Flip>(), on(block, flip),
       on(line, flip)},
      {"huge.roll", "a huge roll follows its map", ops<op::Roll>(), on(block, roll),
       on(line, roll)},
      {"huge.index_select",
       "a short list picks the right cells of a huge tensor",
       ops<op::IndexSelect>(),
       on(rows, select_every_row),
       on(line, select_a_few),
       {on(block, select_a_few), select_rows_often}},
      {"huge.gather", "a small index gathers the right cells of a huge tensor", ops<op::Gather>(),
       on_few_lines(gather), on(line, gather)},
      {"huge.scatter", "a small scatter into a huge tensor changes those cells alone",
       ops<op::Scatter>(), on_few_lines(scatter), on(line, scatter)},
      {"huge.subscript",
       "a subscript of a huge tensor follows its map",
       ops<op::Subscript>(),
       on(block, subscript_a_few),
       on(line, subscript_a_few),
       {on(rows, subscript_every_row)}},
      {"huge.replace", "a small replace in a huge tensor changes those cells alone",
       ops<op::Replace>(), on(block, replace)},
      {"huge.pick",
       "small indices pick the right cells of a huge tensor",
       ops<op::Pick>(),
       on(block, pick_a_few),
       on(line, pick_a_few),
       {on(rows, pick_every_row)}},
      {"huge.put", "a small put into a huge tensor changes those cells alone", ops<op::Put>(),
       on(block, put), on(line, put)},
      {"huge.put_copy", "a huge copy differs only where cells were put", ops<op::PutCopy>(),
       on(block, put_copy)},
      {"huge.concat",
       "a huge concat follows its map",
       ops<op::Concat>(),
       on(block, concat),
       on(line, concat),
       {on(block, concat_thirds)}},
      {"huge.stack", "a huge stack follows its map", ops<op::Stack>(), stack},
      {"huge.pad",
       "a huge pad follows its map",
       ops<op::Pad>(),
       on(block, pad),
       on(line, pad),
       {pad_widely<block>, on(block, pad_in_mode<PadMode::constant>),
        on(block, pad_in_mode<PadMode::edge>), on(block, pad_in_mode<PadMode::reflect>),
        on(block, pad_in_mode<PadMode::wrap>)}},
      {"huge.tile", "a huge tile follows its map", ops<op::Tile>(), on(block, tile), tile_often},
      {"huge.repeat", "a huge repeat follows its map", ops<op::Repeat>(), on(block, repeat),
       repeat_often},
      {"huge.triangle", "a huge triangle keeps the right cells", ops<op::Triangle>(),
       on(block, triangle)},
      {"huge.pointwise", "an elementwise kernel sees each cell of a huge tensor",
       ops<op::Pointwise>(), on(block, plain<op::Pointwise>)},
      {"huge.exchange", "a huge tensor comes back as it went out", ops<op::Exchange>(),
       on(block, plain<op::Exchange>)},
      {.name = "huge.limits",
       .statement = "a tensor with as many cells as the limit is made, and a larger one is refused",
       .needs = refusing<op::Filled>(),
       .usual = fill_a_line,
       .others = {fill_a_block, broadcast_a_block, tile_often, repeat_often, pad_widely<block>},
       .is_about_limits = true},
  };
}

}  // namespace tensorlaws::detail::huge_laws
