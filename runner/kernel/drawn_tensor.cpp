#include "runner/kernel/drawn_tensor.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Int near_reach = Int{1} << 26;

Int rounded_up(Int number, Int unit) { return (number + unit - 1) / unit * unit; }

Int pointer_for(const KernelLayout& layout, Int width, bool is_at_the_end) {
  const Int earliest = rounded_up(-layout.lowest * width, layout.alignment) + layout.shift;
  if (!is_at_the_end) return earliest;
  const Int after = layout.end * width;
  const Int end = rounded_up(earliest + after, GuardedMemory::page_size());
  return (end - after) / layout.alignment * layout.alignment;
}

Int reach_for(const Surroundings& surroundings, Int width) {
  return near_reach + (surroundings.is_in_a_far_case ? std::min<Int>(width, 16) << 32 : 0);
}

bool is_one_run(const Ints& dims, const Ints& strides) {
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (dims[axis] > 1 && strides[axis] != stride_of(dims, axis)) return false;
  }
  return true;
}

}  // namespace

DrawnTensor::DrawnTensor(std::string its_name, TensorSpec its_spec, std::vector<Twist> its_twists,
                         KernelLayout its_layout, const Surroundings& surroundings, CellBytes cells)
    : name(std::move(its_name)),
      spec(std::move(its_spec)),
      twists(std::move(its_twists)),
      layout(std::move(its_layout)),
      initial(std::move(cells)),
      width_(static_cast<Int>(spec.element.size)),
      pointer_(pointer_for(layout, width_, surroundings.is_at_the_end)),
      memory_(rounded_up(pointer_ + layout.end * width_, GuardedMemory::page_size()),
              reach_for(surroundings, width_), surroundings.filler) {
  if (!is_one_run(spec.dims, layout.strides))
    offsets_ = offsets_of(spec.dims, layout.strides, layout.first);
  const Int margin = surroundings.has_margins ? GuardedMemory::page_size() : 0;
  const auto open = [&](Int first, Int end) {
    memory_.open(pointer_ + first * width_ - margin, pointer_ + end * width_ + margin);
  };
  if (!layout.is_far || offsets_.empty()) {
    open(layout.first + layout.lowest, layout.end);
  } else {
    Ints rising = offsets_;
    std::ranges::sort(rising);
    for (const Int offset : rising) open(offset, offset + 1);
  }

  if (offsets_.empty()) std::ranges::copy(initial, data() + layout.first * width_);
  for (std::size_t i = 0; i < offsets_.size(); ++i)
    std::memcpy(data() + offsets_[i] * width_, &initial[i * width_], width_);
  if (!offsets_.empty()) initial = cells_now();
  wanted = initial;
}

CellBytes DrawnTensor::cells_now() const {
  CellBytes cells(initial.size());
  if (offsets_.empty()) std::copy_n(data() + layout.first * width_, cells.size(), cells.begin());
  for (std::size_t i = 0; i < offsets_.size(); ++i)
    std::memcpy(&cells[i * width_], data() + offsets_[i] * width_, width_);
  return cells;
}

CellBytes DrawnTensor::take_cells() {
  CellBytes cells = cells_now();
  if (offsets_.empty()) memory_.erase(pointer_ + layout.first * width_, std::ssize(cells));
  for (const Int offset : offsets_) memory_.erase(pointer_ + offset * width_, width_);
  return cells;
}

std::optional<KernelFault> DrawnTensor::stray_access() const {
  if (const auto place = memory_.first_change()) return stray(*place - pointer_, true);
  if (const auto place = memory_.first_touch_outside()) return stray(*place - pointer_, false);
  return std::nullopt;
}

KernelFault DrawnTensor::stray(Int byte, bool is_write) const {
  const Int offset = (byte - (byte < 0 ? width_ - 1 : 0)) / width_;
  const char* where = offset < layout.lowest ? "before the first element"
                      : offset >= layout.end ? "past the last element"
                      : layout.pool_rows > 0 ? "in a row of the pool that no index names"
                                             : "in a gap between the elements";
  return {.message = fmt::format("the kernel {} {}[{}], {}", is_write ? "wrote to" : "read", name,
                                 offset, where),
          .statement =
              fmt::format("a {} outside {}, at {}", is_write ? "write" : "read", name, offset)};
}

}  // namespace tensorlaws::detail
