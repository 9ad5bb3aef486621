#pragma once

#include <functional>
#include <vector>

#include "runner/model/forecaster.hpp"

namespace tensorlaws::detail {

/// The tensors of a huge program. Each is a chain of the reference's maps, and holds no cell.
class LazyTensors {
 public:
  struct Cell {
    F32 value;
    /// The shape of the source that it comes from, and its coordinate there. A constant has none.
    const Ints* source = nullptr;
    Ints at = {};
  };

  /// The cells of a tensor as they were when this was made, by coordinate.
  using Reader = std::function<Cell(const Ints&)>;

  /// Keeps `trial` by reference.
  explicit LazyTensors(const Trial& trial)
      : trial_(trial), tensors_(slot_count(trial.program) + 1) {}

  /// Moves past step `k`, which is valid. If it `shares`, its result is a view.
  void perform(std::size_t k, bool shares);

  Reader reader(Slot slot) const;

  /// Where a few cells were put in the buffer of `slot`, if that tensor is all of it.
  std::vector<Ints> written(Slot slot) const;

 private:
  struct Buffer {
    Reader cells;
    std::vector<Ints> written = {};
  };

  struct Tensor {
    Ints dims;
    std::size_t buffer = 0;
    /// For a view, the coordinate in the buffer of each of its own.
    std::function<Ints(const Ints&)> in_buffer = {};
  };

  Tensor allocate(const Ints& dims, Reader cells);
  Reader cells_of_source(std::size_t k) const;
  Reader cells_of_mix(const Step& step, const reference::maps::Mix& mix) const;
  void place(const Tensor& target, const reference::maps::Map& places, const Reader& source);

  const Trial& trial_;
  std::vector<Buffer> buffers_;
  std::vector<Tensor> tensors_;
};

/// The cell that a read or a write names, in a tensor of shape `dims`.
Ints coordinate_named(const Op& op, const Ints& dims);

}  // namespace tensorlaws::detail
