// The tensors that a body draws. body_verdict.cpp judges them.

#include "runner/kernel/body_run.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include <fmt/format.h>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"
#include "runner/explain/difference.hpp"
#include "runner/kernel/elements.hpp"
#include "runner/support/settings.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t most_tensors = 1024;
/// All the tensors of a case may have this many times the cells of one.
constexpr Int tensors_in_the_room = 4;

CellBytes encoded(const std::string& name, const Element& element, std::span<const Int> values,
                  const std::function<Int(Int)>& encode) {
  const auto [least, most] = range_of(element);
  CellBytes cells(values.size() * element.size);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Int value = encode ? encode(values[i]) : values[i];
    if (value < least || value > most)
      throw Redraw{
          fmt::format("an entry of {} does not fit {}", in_quotes(name), type_name(element))};
    std::memcpy(&cells[i * element.size], &value, element.size);
  }
  return cells;
}

/// From a position among `dims`, taken as one, to that of the same cell among `pooled`.
std::function<Int(Int)> shift_into(const Ints& dims, const Ints& pooled, std::optional<Int> skip) {
  if (dims == pooled) return {};
  return [=](Int entry) {
    // One past the last position is a common way to name none.
    if (entry == skip) return entry == cell_count(dims) ? cell_count(pooled) : entry;
    Ints coordinate = coordinate_of(dims, entry < 0 ? entry + cell_count(dims) : entry);
    for (std::size_t k = 0; k < dims.size(); ++k) coordinate[k] += pooled[k] - dims[k];
    return flat_index(pooled, coordinate) - (entry < 0 ? cell_count(pooled) : 0);
  };
}

}  // namespace

DrawnTensor& BodyRun::tensor(TensorId id) {
  if (id.number >= tensors_.size()) throw UsageError("a tensor is not one of this case's");
  return tensors_[id.number];
}

bool BodyRun::is_far() const { return std::ranges::any_of(draw_.twists, detail::is_far); }

std::string BodyRun::name_for(std::string_view name, TensorRole role) const {
  const std::string stem(!name.empty() ? name : role == TensorRole::output ? "out" : "in");
  std::string unique = stem;
  for (int n = 2; std::ranges::count(tensors_, unique, &DrawnTensor::name) > 0; ++n)
    unique = fmt::format("{}{}{}", stem, name.empty() ? "" : "#", n);
  return unique;
}

void BodyRun::check(const std::string& name, TensorSpec& spec) {
  TensorOptions& options = spec.options;
  const Int rank = std::ssize(spec.dims);
  const auto require = [&](bool holds, std::string_view rule) {
    if (!holds)
      throw UsageError(
          fmt::format("{}, of shape {}: {}", in_quotes(name), bracketed(spec.dims), rule));
  };
  require(spec.dims.size() <= highest_kernel_rank, "the highest rank is 16");
  require(std::ranges::all_of(spec.dims, [](Int n) { return n >= 0; }), "an extent is negative");
  require(options.align > 0 && options.align <= 4096 &&
              std::has_single_bit(static_cast<std::size_t>(options.align)),
          "the alignment must be a power of two, up to 4096");
  require(!options.pool || (options.pool_axis >= 0 && options.pool_axis < rank),
          "the pool's axis is not one of its own");
  require(tensors_.size() < most_tensors, "a case may draw 1024 tensors");
  if (options.like) {
    const TensorSpec& twin = tensor(*options.like).spec;
    require(twin.dims.size() == spec.dims.size(), "it is like a tensor of another rank");
    options.pool = twin.options.pool;
    options.pool_axis = twin.options.pool_axis;
  }
  const Int cells = nonzero_product(spec.dims);
  cells_ += std::min(cells, terms_.room);
  if (cells > terms_.room || cells_ > tensors_in_the_room * terms_.room) {
    throw Redraw{"the tensors pass the cell budget (see TENSORLAWS_MAX_CELLS)",
                 Redraw::Because::too_large};
  }
}

std::pair<std::vector<Twist>, KernelLayout> BodyRun::arranged(const std::string& name,
                                                              const TensorSpec& spec) {
  const DrawnTensor* twin = spec.options.like ? &tensor(*spec.options.like) : nullptr;
  std::vector<Twist> twists = twin ? twin->twists : draw_.twists;
  if (!twin) std::erase_if(twists, [&](const Twist& twist) { return twist.tensor != name; });
  const auto is_unfit = [&](const Twist& twist) {
    return !allows(spec, twist) || (traits_.lacks_reversal && twist.kind == TwistKind::reversed);
  };
  const std::size_t unfit = std::erase_if(twists, is_unfit);
  auto layout = layout_of(spec, twists, twin ? twin->layout.pool_rows : 0);
  if (twin && (!layout || unfit > 0)) {
    throw Redraw{fmt::format("{} cannot have the layout of its twin", in_quotes(name)),
                 Redraw::Because::twist_does_not_fit};
  }
  const auto is_as_asked = [&](const Twist& twist) {
    return twist.kind == TwistKind::offset || detail::is_far(twist) ||
           moves_a_cell(twist, spec.dims) == terms_.twists_move_cells;
  };
  if (terms_.twists_move_cells && !twin &&
      (!layout || unfit > 0 || !std::ranges::all_of(twists, is_as_asked)))
    throw Redraw{"a twist does not fit"};
  if (layout) return {std::move(twists), std::move(*layout)};
  return {{}, layout_of(spec, {}).value()};
}

DrawnTensor& BodyRun::add(const std::string& name, const TensorSpec& spec, CellBytes cells,
                          GuardedMemory::Filler filler, bool is_unnamed) {
  auto [twists, layout] = arranged(name, spec);
  const Surroundings surroundings{filler, terms_.is_second, is_far(), traits_.is_on_a_device};
  try {
    tensors_.emplace_back(name, spec, std::move(twists), std::move(layout), surroundings,
                          std::move(cells));
  } catch (const std::bad_alloc&) {
    throw SkippedCase{"there is no address space for a tensor (see ulimit -v)"};
  }
  DrawnTensor& made = tensors_.back();
  if (!journal_) return made;
  const auto& like = spec.options.like;
  TensorNote note{name,
                  type_name(spec.element),
                  spec.dims,
                  made.layout.strides,
                  made.layout.pool_rows,
                  static_cast<Int>(reinterpret_cast<std::uintptr_t>(made.data()) % plain_alignment),
                  allowed_twists(spec),
                  like ? tensor(*like).name : "",
                  is_unnamed,
                  traits_.ruled_out};
  if (traits_.lacks_reversal) note.allowed[static_cast<std::size_t>(TwistKind::reversed)] = 0;
  journal_->tensor(note, like ? std::span<const Twist>() : made.twists);
  return made;
}

CellBytes BodyRun::cells_for(const TensorSpec& spec) {
  const Element& element = spec.element;
  CellBytes cells(cell_count(spec.dims) * element.size);
  if (spec.role == TensorRole::output) {
    if (cells.empty()) return cells;
    put_poison(element, terms_.is_second, cells.data());
    std::ranges::fill(cells, std::byte(cells[0]));
    return cells;
  }
  Recipe recipe;
  if (terms_.is_second) recipe = {draw_.values.value(), 0, draw_.seed, traits_.ruled_out};
  const Int listed = terms_.is_second ? std::ssize(draw_.cells) : 0;
  for (std::size_t at = 0; at < cells.size(); at += element.size, ++values_given_) {
    const F32 cell = values_given_ < listed
                         ? F32::from_bits(static_cast<std::uint32_t>(draw_.cells[values_given_]))
                         : cell_of(recipe, values_given_);
    put_value(element, cell, &cells[at]);
  }
  return cells;
}

DrawnTensor& BodyRun::tensor(std::string_view given, TensorSpec spec) {
  const std::string name = name_for(given, spec.role);
  spec.may_repeat = spec.role == TensorRole::input;
  check(name, spec);
  // Its high bits set it apart from the counted cells, and from zeroed memory.
  GuardedMemory::Filler filler;
  Dice noise(2 * tensors_.size() + (terms_.is_second ? 1 : 0));
  std::ranges::generate(filler, [&] { return static_cast<std::byte>(noise.bits() | 0x80); });
  return add(name, spec, cells_for(spec), filler, given.empty());
}

// A kernel that misreads such a tensor gets a wrong entry that is valid. Noise would crash it.
DrawnTensor& BodyRun::add_integers(const std::string& name, const TensorSpec& spec, Ints values,
                                   std::function<Int(Int)> encode, const Ints& decoys) {
  const std::size_t width = spec.element.size;
  CellBytes cells = encoded(name, spec.element, values, encode);
  GuardedMemory::Filler filler{};
  for (std::size_t k = 0; k < filler.size() / width && !decoys.empty(); ++k) {
    const Int decoy = decoys[k % decoys.size()];
    const Int entry = encode ? encode(decoy) : decoy;
    std::memcpy(&filler[k * width], &entry, width);
  }
  DrawnTensor& made = add(name, spec, std::move(cells), filler);
  const Ints& strides = made.layout.strides;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    if (strides[axis] != 0) continue;
    const Int stride = stride_of(spec.dims, axis);
    const Int extent = spec.dims[axis];
    for (Int i = 0; i < std::ssize(values); ++i)
      values[i] = values[i + (extent - 1 - i / stride % extent) * stride];
  }
  made.values = std::move(values);
  made.encode = std::move(encode);
  return made;
}

DrawnTensor& BodyRun::indices(std::string_view given, TensorSpec spec,
                              const IndexOptions& options) {
  const std::string name = name_for(given, spec.role);
  spec.may_repeat = !options.distinct;
  check(name, spec);
  if (options.into.has_value() == options.below.has_value() || options.axes.empty())
    throw UsageError(fmt::format("{} needs either into, with its axes, or below", in_quotes(name)));
  const auto [least, most] = range_of(spec.element);
  if ((options.negative && least == 0) || options.skip.value_or(0) < least ||
      options.skip.value_or(0) > most)
    throw UsageError(fmt::format("{} cannot hold the negative or skipped entries of {}",
                                 type_name(spec.element), in_quotes(name)));
  Ints dims{std::max<Int>(options.below.value_or(0), 0)};
  Ints pooled = dims;
  if (options.into) {
    const DrawnTensor& into = tensor(*options.into);
    Ints axes;
    for (const Int axis : options.axes) {
      const auto found = axis_among(axis, into.spec.dims.size());
      if (!found) throw UsageError(fmt::format("{} has no axis {}", in_quotes(into.name), axis));
      axes.push_back(static_cast<Int>(*found));
    }
    dims = permuted(into.spec.dims, axes);
    pooled = permuted(into.layout.dims, axes);
  }
  const Int extent = cell_count(dims);
  Ints values = choose.indices(name, spec.dims, {extent, stride_of(dims, 0)}, options);
  Ints decoys;
  Dice dice(draw_.seed + (terms_.is_second ? 1 : 0));
  while (extent > 0 && decoys.size() < 16) decoys.push_back(dice.between(0, extent - 1));
  return add_integers(name, spec, std::move(values), shift_into(dims, pooled, options.skip),
                      decoys);
}

DrawnTensor& BodyRun::table(std::string_view given, TensorSpec spec, Ints values) {
  const std::string name = name_for(given, spec.role);
  check(name, spec);
  if (std::ssize(values) != cell_count(spec.dims))
    throw UsageError(fmt::format("{} has {} values for the shape {}", in_quotes(name),
                                 values.size(), bracketed(spec.dims)));
  Ints decoys;
  Dice dice(draw_.seed + (terms_.is_second ? 1 : 0));
  while (!values.empty() && decoys.size() < 16) decoys.push_back(dice.pick_from(values));
  return add_integers(name, spec, std::move(values), {}, decoys);
}

void BodyRun::want_values(DrawnTensor& tensor, std::span<const Int> values) const {
  if (values.size() != tensor.values.size())
    throw UsageError(fmt::format("the model of {} has changed its size", in_quotes(tensor.name)));
  if (!std::ranges::equal(values, tensor.values))
    tensor.wanted = encoded(tensor.name, tensor.spec.element, values, tensor.encode);
}

}  // namespace tensorlaws::detail
