#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runner/kernel/endings.hpp"
#include "runner/kernel/guarded_memory.hpp"
#include "runner/kernel/layout.hpp"

namespace tensorlaws::detail {

/// Elements in row-major order.
using CellBytes = std::vector<std::byte>;

struct Surroundings {
  GuardedMemory::Filler filler = {};
  /// Its last cell ends a page, as nearly as its alignment allows. Otherwise its first starts one.
  bool is_at_the_end = false;
  /// Some tensor of the case is far, so an offset may be off by 2^32 elements.
  bool is_in_a_far_case = false;
  /// It is copied to a device, where only the filler shows a stray write.
  bool has_margins = false;
};

/// One tensor of one run of a body, in guarded memory.
class DrawnTensor {
 public:
  /// Where strides make cells one, the last of them holds. Throws `std::bad_alloc`.
  DrawnTensor(std::string name, TensorSpec spec, std::vector<Twist> twists, KernelLayout layout,
              const Surroundings& surroundings, CellBytes cells);

  const std::string name;
  const TensorSpec spec;
  const std::vector<Twist> twists;
  const KernelLayout layout;

  /// What the kernel was given, and what it must leave.
  CellBytes initial;
  CellBytes wanted;
  /// For indices and tables: the values that the body sees, and the element for such a value.
  Ints values;
  std::function<Int(Int)> encode;

  std::byte* data() const { return memory_.start() + pointer_; }
  const GuardedMemory& memory() const { return memory_; }

  /// The cells as they are now. The filler takes their place, so this comes once, at the end.
  CellBytes take_cells();

  /// After `take_cells`: any write outside the cells, or read outside the tensor.
  std::optional<KernelFault> stray_access() const;

  /// For an access at that many bytes from the kernel's pointer.
  KernelFault stray(Int byte, bool is_write) const;

 private:
  CellBytes cells_now() const;

  Int width_;
  /// In bytes from the start of the memory.
  Int pointer_;
  /// Of each cell, or empty if they lie in one run.
  Ints offsets_;
  GuardedMemory memory_;
};

}  // namespace tensorlaws::detail
