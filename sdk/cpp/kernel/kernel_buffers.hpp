#pragma once

#include <deque>
#include <string>
#include <vector>

#include <tensorlaws/adapter/kernel.hpp>
#include <tensorlaws/core/values.hpp>
#include <tensorlaws/reference/tensor.hpp>

#include "sdk/cpp/kernel/guarded_buffer.hpp"

namespace tensorlaws::detail {

/// The dense inputs and outputs of one call of a kernel. The cells of a model are numbers, and each
/// stands for an element of an input or for a constant. Number 0 is the element of zero bytes.
class KernelBuffers {
 public:
  KernelBuffers(const Element& element, std::size_t alignment, const Placements& placements,
                const Recipe& values)
      : element_(element),
        alignment_(alignment),
        placements_(placements),
        values_(values),
        numbered_(element.size) {}

  /// Numbers the cells of `model`, and gives its elements.
  const std::byte* input(reference::Tensor& model);
  F32 constant(const void* value);

  /// Each element differs from the one that `expected` has there. Throws a `UsageError` if a cell
  /// of `expected` is none of our numbers.
  std::byte* output(const reference::Tensor& expected);

  /// Throws `Misbehaved` if an output is wrong, or if anything else has changed.
  void verify();

  std::size_t cells() const { return count() + output_cells_; }

 private:
  struct Output {
    Output(const reference::Tensor& model, std::size_t size)
        : expected(model), buffer(model.cells.size() * size, 0) {}

    reference::Tensor expected;
    GuardedBuffer buffer;
    std::byte* data = nullptr;
  };

  std::size_t count() const { return numbered_.size() / element_.size; }
  const std::byte* element_of(F32 number) const {
    return &numbered_[number.bits() * element_.size];
  }
  void require_cells(const Output& output, const std::string& name) const;

  const Element& element_;
  std::size_t alignment_;
  Placements placements_;
  Recipe values_;
  std::vector<std::byte> numbered_;
  std::deque<GuardedBuffer> inputs_;
  std::deque<Output> outputs_;
  std::size_t output_cells_ = 0;
};

}  // namespace tensorlaws::detail
