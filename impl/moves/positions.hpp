#pragma once

#include <array>
#include <span>

#include "loops/indexed.hpp"
#include "moves/output.hpp"

// What the operations that follow a list of positions share.
namespace tensorlaws::impl::detail {

/// What a negative entry of `indices` must be raised by: `extent`, or 0 if none is negative.
Result<Int> check_indices(std::span<const Int> indices, Int extent);

/// As `check_indices`, and then refuses a position that comes twice in some line. A line has
/// `length` entries that lie `stride` apart, as along one axis of a dense tensor.
Result<Int> check_distinct(std::span<const Int> indices, Int length, Int stride, Int extent);

/// Copies whole planes across `axis`, from any positions of one tensor to any of another. The two
/// have the same other extents, and none of those is 0.
class PlaneCopier {
 public:
  PlaneCopier(const F32* in, const Axes& in_axes, F32* out, const Axes& out_axes, std::size_t axis);
  PlaneCopier(const PlaneCopier&) = delete;
  PlaneCopier& operator=(const PlaneCopier&) = delete;
  ~PlaneCopier() { flush(); }

  void copy(Int from, Int to) {
    in_[count_] = from * in_stride_;
    out_[count_] = to * out_stride_;
    if (++count_ == batch) flush();
  }

 private:
  static constexpr std::size_t batch = 1024;
  void flush();

  loops::Nest plane_;
  Int in_stride_;
  Int out_stride_;
  std::array<Int, batch> in_, out_;
  std::size_t count_ = 0;
};

}  // namespace tensorlaws::impl::detail
