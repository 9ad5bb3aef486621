// The public generators of index lists, masks, subscripts and widths.

#include <tensorlaws/generators.hpp>

#include <algorithm>
#include <ostream>
#include <set>
#include <stdexcept>

#include <tensorlaws/reference/steps.hpp>

#include "generators/as_gen.hpp"
#include "generators/draw/draw.hpp"
#include "generators/shrink/plainer_requests.hpp"
#include "generators/shrink/smaller.hpp"
#include "generators/shrink/weight.hpp"

namespace tensorlaws::gen {
namespace {

using namespace detail;

/// Requests that `build` draws for a tensor of shape `dims`. They shrink as a step of a program
/// does, to those that are still valid and that `suit`.
template <class One>
rc::Gen<One> requests(const Ints& dims, const Profile& profile, const auto& build,
                      const auto& suit) {
  if (std::ranges::any_of(dims, [](Int extent) { return extent < 0; }))
    throw std::invalid_argument("an extent is negative");
  const Int cells = std::min(cell_count(dims), Scope{}.max_cells);
  const Scope scope{.profile = profile, .max_cells = std::max(Scope{}.max_cells, 4 * cells)};
  return as_gen<One>(
      [=](std::uint64_t seed, int /*size*/) {
        Draw draw(seed, scope, cells);
        return build(draw);
      },
      [=](const One& request) {
        std::vector<One> plainer;
        const Weight weight = weight_of(request);
        for_each_plainer_request({{request}, true, dims}, 0, [&](const auto& make) {
          const Op other = make();
          if (weight_of(other) < weight && dims_after(other, dims, no_limits) &&
              suit(std::get<One>(other)))
            plainer.push_back(std::get<One>(other));
        });
        return plainer;
      });
}

bool are_distinct(const Ints& indices, Int extent) {
  std::set<Int> seen;
  return std::ranges::all_of(
      indices, [&](Int entry) { return seen.insert(entry < 0 ? entry + extent : entry).second; });
}

}  // namespace

rc::Gen<Ints> indices(Int extent, IndexOptions options) {
  const Int most =
      options.distinct || extent == 0 ? std::min(options.max_count, extent) : options.max_count;
  if (options.min_count < 0 || options.min_count > most)
    throw std::invalid_argument("indices: no list has a length within the options");
  const auto build = [=](Draw& draw) {
    const Int any = options.min_count + draw.position(most - options.min_count + 1);
    const Int count =
        std::clamp(draw.pick({any, any, extent, draw.between(1, 5)}), options.min_count, most);
    const Ints list = draw.indices(extent, count, options.distinct ? Use::write : Use::read);
    return op::IndexSelect{0, draw.spelled_indices(list, extent)};
  };
  const auto suit = [=](const op::IndexSelect& select) {
    return std::ssize(select.indices) >= options.min_count &&
           (!options.distinct || are_distinct(select.indices, extent));
  };
  return rc::gen::map(
      requests<op::IndexSelect>({extent}, {.negative_indices = options.negative}, build, suit),
      [](op::IndexSelect select) { return std::move(select.indices); });
}

rc::Gen<Mask> mask(Int count) {
  if (count < 0) throw std::invalid_argument("mask: the count is negative");
  return as_gen<Mask>(
      [=](std::uint64_t seed, int /*size*/) {
        const Scope scope;
        return Draw(seed, scope, 0).mask(count);
      },
      [](const Mask& entries) {
        std::vector<Mask> plainer;
        for (const Stretch stretch : stretches_of(entries.size()))
          plainer.push_back(zeroed(entries, stretch));
        // A stretch in the middle of a long mask is reached from the first and the last true entry.
        const auto first = std::ranges::find(entries, 1) - entries.begin();
        const auto last = entries.rend() - std::find(entries.rbegin(), entries.rend(), 1);
        for (const Stretch stretch : stretches_of(std::max<std::ptrdiff_t>(last - first, 0)))
          plainer.push_back(zeroed(entries, {first + stretch.first, stretch.length}));
        std::erase(plainer, entries);
        return plainer;
      });
}

rc::Gen<Subscript> subscript(const Ints& dims, bool distinct) {
  const auto build = [=](Draw& draw) {
    return op::Subscript{draw.subscript(dims, distinct ? Use::write : Use::read)};
  };
  const auto suit = [=](const op::Subscript& request) {
    const Ints axes = axes_of(request.items, std::ssize(dims));
    for (std::size_t k = 0; distinct && k < axes.size(); ++k) {
      const auto* list = std::get_if<item::List>(&request.items[k]);
      if (list && !are_distinct(list->indices, dims[axes[k]])) return false;
    }
    return true;
  };
  return rc::gen::map(
      requests<op::Subscript>(dims, {.max_rank = std::max(std::ssize(dims), *spec_limits.rank)},
                              build, suit),
      [](op::Subscript request) { return std::move(request.items); });
}

rc::Gen<PickItems> pick_items(const Ints& dims, bool distinct) {
  const auto build = [=](Draw& draw) {
    return op::Pick{draw.pick_items(dims, distinct ? Use::write : Use::read)};
  };
  const auto suit = [=](const op::Pick& request) {
    const auto is_in_its_type = [](const PickItem& one) {
      const auto* index = std::get_if<item::IndexTensor>(&one);
      return index == nullptr || holds(index->type, index->indices);
    };
    return std::ranges::all_of(request.items, is_in_its_type) &&
           (!distinct || dims_after(op::Put{request.items}, std::array{dims, Ints{}}, no_limits));
  };
  const Profile profile{.max_rank = std::max(std::ssize(dims), *spec_limits.rank),
                        .integers_as_indices = true,
                        .index_dtypes = Profile::spec().index_dtypes};
  return rc::gen::map(requests<op::Pick>(dims, profile, build, suit),
                      [](op::Pick request) { return std::move(request.items); });
}

rc::Gen<Widths> widths(const Ints& dims, PadMode mode, bool wide) {
  const auto build = [=](Draw& draw) {
    op::Pad pad = draw.pad(dims, mode);
    pad.value = {};
    return pad;
  };
  const auto suit = [=](const op::Pad& pad) { return pad.mode == mode; };
  return rc::gen::map(requests<op::Pad>(dims, {.wide_pads = wide}, build, suit),
                      [](const op::Pad& pad) { return Widths{pad.before, pad.after}; });
}

std::ostream& operator<<(std::ostream& out, const Widths& widths) {
  return out << rc::toString(widths.before) << " before and " << rc::toString(widths.after)
             << " after";
}

namespace {

struct ItemPrinter {
  std::ostream& out;
  void operator()(Int index) const { out << index; }
  void operator()(const item::Slice& slice) const {
    out << Slice{slice.start, slice.stop, slice.step};
  }
  void operator()(const item::List& list) const { rc::show(list.indices, out); }
  void operator()(const item::Masked& masked) const {
    rc::show(std::vector<bool>(masked.mask.begin(), masked.mask.end()), out);
  }
  void operator()(const item::IndexTensor& index) const {
    out << rc::toString(index.indices) << " as " << name_of(index.layout) << ' '
        << name_of(index.type) << rc::toString(index.dims);
  }
  void operator()(const item::MaskTensor& mask) const {
    (*this)(item::Masked{mask.mask});
    out << " as " << name_of(mask.layout) << " bool" << rc::toString(mask.dims);
  }
  void operator()(item::NewAxis) const { out << "None"; }
  void operator()(item::Ellipsis) const { out << "..."; }
};

}  // namespace
}  // namespace tensorlaws::gen

void tensorlaws::item::showValue(const SubscriptItem& one, std::ostream& out) {
  std::visit(gen::ItemPrinter{out}, one);
}

void tensorlaws::item::showValue(const PickItem& one, std::ostream& out) {
  std::visit(gen::ItemPrinter{out}, one);
}
