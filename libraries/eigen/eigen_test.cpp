// Eigen's Tensor module as a subject. Its rank is static, so a tensor is one of five types.

#include <unsupported/Eigen/CXX11/Tensor>

#include <numeric>
#include <variant>

#include <tensorlaws/gtest.hpp>

namespace {

using tensorlaws::Int;
namespace item = tensorlaws::item;

constexpr int highest_rank = 4;

template <int Rank>
using Ranked = Eigen::Tensor<float, Rank, Eigen::RowMajor>;

template <int Rank>
using Indices = Eigen::array<Eigen::Index, static_cast<std::size_t>(Rank)>;

template <int Rank>
Indices<Rank> indices(std::span<const Int> list) {
  Indices<Rank> result{};
  if constexpr (Rank > 0) std::copy_n(list.begin(), Rank, result.begin());
  return result;
}

/// What the items of a `put` choose: a range of each axis, and the shape that NumPy gives it.
struct Window {
  std::vector<Int> starts, stops, steps, counts;
  std::vector<Int> picked;
  /// The axes that an integer drops.
  std::vector<Int> dropped;

  Window(const std::vector<Int>& dims, std::span<const tensorlaws::PickItem> items) {
    const auto add = [&](const item::Slice& slice) {
      const auto range =
          tensorlaws::slice_range(dims[starts.size()], slice.start, slice.stop, slice.step);
      starts.push_back(range.first);
      stops.push_back(range.last() + (range.step > 0 ? 1 : -1));
      steps.push_back(range.step);
      counts.push_back(range.count);
      return range.count;
    };
    Int spare =
        std::ssize(dims) - std::ranges::count_if(items, [](const auto& one) {
          return std::holds_alternative<Int>(one) || std::holds_alternative<item::Slice>(one);
        });
    const auto add_spare = [&] {
      for (; spare > 0; --spare) picked.push_back(add({}));
    };
    for (const auto& one : items) {
      if (const auto* index = std::get_if<Int>(&one)) {
        dropped.push_back(std::ssize(starts));
        add({*index, *index + 1});
      } else if (const auto* slice = std::get_if<item::Slice>(&one)) {
        picked.push_back(add(*slice));
      } else if (std::holds_alternative<item::NewAxis>(one)) {
        picked.push_back(1);
      } else if (std::holds_alternative<item::Ellipsis>(one)) {
        add_spare();
      } else {
        throw tensorlaws::Unsupported{"a slice takes no index or mask"};
      }
    }
    add_spare();
  }
};

class EigenTensor {
 public:
  using Tensor = std::variant<Ranked<0>, Ranked<1>, Ranked<2>, Ranked<3>, Ranked<highest_rank>>;
  using List = std::span<const Int>;

  /// Eigen takes a valid request as a precondition, and counts no position from the end.
  static tensorlaws::Profile profile() {
    return {.max_rank = highest_rank,
            .negative_positions = false,
            .inferred_extent = false,
            .invalid_requests = false,
            .aliasing = tensorlaws::Aliasing::all(tensorlaws::Alias::never)};
  }

  static std::vector<tensorlaws::Option> options() {
    return {{"exchange", {"map", "column_major_map"}}};
  }
  void begin(const tensorlaws::Choices& choices) {
    column_major_ = choices.text("exchange") == "column_major_map";
  }

  Tensor from_values(List dims, std::span<const float> values) {
    return of_rank(dims.size(), [&]<int Rank>() {
      return Eigen::TensorMap<const Ranked<Rank>>(values.data(), indices<Rank>(dims));
    });
  }

  std::vector<Int> dims(const Tensor& tensor) {
    return std::visit(
        []<int Rank>(const Ranked<Rank>& t) {
          std::vector<Int> extents(Rank);
          if constexpr (Rank > 0) std::ranges::copy(t.dimensions(), extents.begin());
          return extents;
        },
        tensor);
  }

  Int numel(const Tensor& tensor) {
    return std::visit([](const auto& t) { return t.size(); }, tensor);
  }
  float read(Tensor& tensor, List at) { return cell(tensor, at); }
  void write(Tensor& tensor, List at, float value) { cell(tensor, at) = value; }
  void assign(Tensor& target, Tensor& source) { target = source; }
  Tensor clone(Tensor& tensor) { return tensor; }

  Tensor reshape(Tensor& tensor, List dims) {
    return std::visit(
        [&](const auto& t) {
          return of_rank(dims.size(), [&]<int Rank>() { return t.reshape(indices<Rank>(dims)); });
        },
        tensor);
  }

  Tensor permute(Tensor& tensor, List axes) {
    return evaluated(
        tensor, [&]<int Rank>(const Ranked<Rank>& t) { return t.shuffle(indices<Rank>(axes)); });
  }

  /// Eigen's `broadcast` tiles: it takes a count for each axis.
  Tensor broadcast_to(Tensor& tensor, List target) {
    std::vector<Int> padded = dims(tensor);
    padded.insert(padded.begin(), target.size() - padded.size(), 1);
    return evaluated(reshape(tensor, padded), [&]<int Rank>(const Ranked<Rank>& t) {
      Indices<Rank> counts = indices<Rank>(target);
      for (int k = 0; k < Rank; ++k) counts[k] = padded[k] == 1 ? target[k] : 1;
      return t.broadcast(counts);
    });
  }

  Tensor slice(Tensor& tensor, Int axis, std::optional<Int> start, std::optional<Int> stop,
               Int step) {
    return evaluated(tensor, [&]<int Rank>(const Ranked<Rank>& t) {
      Indices<Rank> starts{};
      Indices<Rank> stops = t.dimensions();
      Indices<Rank> steps;
      steps.fill(1);
      starts[axis] = start.value_or(step > 0 ? 0 : stops[axis] - 1);
      stops[axis] = stop.value_or(step > 0 ? stops[axis] : -1);
      steps[axis] = step;
      return t.stridedSlice(starts, stops, steps);
    });
  }

  Tensor narrow(Tensor& tensor, Int axis, Int start, Int length) {
    return evaluated(tensor, [&]<int Rank>(const Ranked<Rank>& t) {
      Indices<Rank> offsets{};
      Indices<Rank> extents = t.dimensions();
      offsets[axis] = start;
      extents[axis] = length;
      return t.slice(offsets, extents);
    });
  }

  Tensor select(Tensor& tensor, Int axis, Int index) {
    return evaluated(tensor, [&](const auto& t) { return t.chip(index, axis); });
  }

  Tensor flip(Tensor& tensor, Int axis) {
    return evaluated(tensor, [&]<int Rank>(const Ranked<Rank>& t) {
      Eigen::array<bool, static_cast<std::size_t>(Rank)> reversed{};
      reversed[axis] = true;
      return t.reverse(reversed);
    });
  }

  /// Eigen joins two at a time.
  Tensor concat(std::span<Tensor* const> tensors, Int axis) {
    Tensor joined = *tensors.front();
    for (const Tensor* next : tensors.subspan(1)) {
      joined = evaluated(joined, [&]<int Rank>(const Ranked<Rank>& t) {
        return t.concatenate(std::get<Rank>(*next), axis);
      });
    }
    return joined;
  }

  Tensor pad(Tensor& tensor, List before, List after, tensorlaws::PadMode mode, float value) {
    if (mode != tensorlaws::PadMode::constant) throw tensorlaws::Unsupported{"a pad is constant"};
    return evaluated(tensor, [&]<int Rank>(const Ranked<Rank>& t) {
      Eigen::array<std::pair<Eigen::Index, Eigen::Index>, static_cast<std::size_t>(Rank)> widths;
      for (int k = 0; k < Rank; ++k) widths[k] = {before[k], after[k]};
      return t.pad(widths, value);
    });
  }

  Tensor tile(Tensor& tensor, List counts) {
    return evaluated(tensor, [&]<int Rank>(const Ranked<Rank>& t) {
      return t.broadcast(indices<Rank>(counts));
    });
  }

  Tensor where(Tensor& tensor, std::span<const std::uint8_t> mask, Tensor& other) {
    return std::visit(
        [&]<int Rank>(const Ranked<Rank>& t) -> Tensor {
          Eigen::Tensor<bool, Rank, Eigen::RowMajor> chosen(indices<Rank>(dims(tensor)));
          std::ranges::copy(mask, chosen.data());
          return Ranked<Rank>(chosen.select(t, std::get<Rank>(other)));
        },
        tensor);
  }

  Tensor pointwise(Tensor& tensor) {
    return std::visit(
        []<int Rank>(const Ranked<Rank>& t) -> Tensor { return Ranked<Rank>(t * 1.f); }, tensor);
  }

  /// It assigns to the plainest of a chip, a slice and a strided slice that fits. None broadcasts.
  void put(Tensor& tensor, std::span<const tensorlaws::PickItem> items, Tensor& source) {
    const Window window(dims(tensor), items);
    if (window.picked.size() > highest_rank) throw tensorlaws::Unsupported{"the rank is static"};
    Tensor spread = broadcast_to(source, window.picked);
    const Tensor cells = reshape(spread, window.counts);
    write_to(tensor, cells, [&]<int Rank>(Ranked<Rank>& t, const Ranked<Rank>& from) {
      if constexpr (Rank > 1) {
        if (const auto axis = chipped_axis(window, dims(tensor))) {
          t.chip(window.starts[*axis], *axis) = from.chip(0, *axis);
          return;
        }
      }
      const auto starts = indices<Rank>(window.starts);
      if (std::ranges::count(window.steps, 1) == Rank) {
        t.slice(starts, from.dimensions()) = from;
      } else {
        t.stridedSlice(starts, indices<Rank>(window.stops), indices<Rank>(window.steps)) = from;
      }
    });
  }

  Tensor exchange(Tensor& tensor) {
    return std::visit(
        [&]<int Rank>(const Ranked<Rank>& t) -> Tensor {
          if constexpr (Rank > 0) {
            if (column_major_) {
              Indices<Rank> backward;
              std::iota(backward.begin(), backward.end(), 0);
              std::ranges::reverse(backward);
              using Columns = Eigen::Tensor<float, Rank, Eigen::ColMajor>;
              const Columns host = t.swap_layout().shuffle(backward);
              const Eigen::TensorMap<const Columns> map(host.data(), host.dimensions());
              return Ranked<Rank>(map.swap_layout().shuffle(backward));
            }
          }
          return Ranked<Rank>(Eigen::TensorMap<const Ranked<Rank>>(t.data(), t.dimensions()));
        },
        tensor);
  }

  // These put the expression on the left, where it runs other code than on the right.

  void permute_into(Tensor& tensor, List axes, Tensor& out) {
    write_to(out, tensor, [&]<int Rank>(Ranked<Rank>& t, const Ranked<Rank>& from) {
      Indices<Rank> inverse{};
      for (int k = 0; k < Rank; ++k) inverse[axes[k]] = k;
      t.shuffle(inverse) = from;
    });
  }

  void flip_into(Tensor& tensor, Int axis, Tensor& out) {
    write_to(out, tensor, [&]<int Rank>(Ranked<Rank>& t, const Ranked<Rank>& from) {
      Eigen::array<bool, static_cast<std::size_t>(Rank)> reversed{};
      reversed[axis] = true;
      t.reverse(reversed) = from;
    });
  }

  void concat_into(std::span<Tensor* const> tensors, Int axis, Tensor& out) {
    Int start = 0;
    for (const Tensor* piece : tensors) {
      write_to(out, *piece, [&]<int Rank>(Ranked<Rank>& t, const Ranked<Rank>& from) {
        Indices<Rank> offsets{};
        offsets[axis] = std::exchange(start, start + from.dimension(axis));
        t.slice(offsets, from.dimensions()) = from;
      });
    }
  }

 private:
  bool column_major_ = false;

  /// The axis of a window that drops just one, and leaves the others whole.
  static std::optional<Int> chipped_axis(const Window& window, std::vector<Int> dims) {
    if (window.dropped.size() != 1) return std::nullopt;
    dims[window.dropped[0]] = 1;
    if (dims != window.counts || std::ranges::min(window.steps) < 0) return std::nullopt;
    return window.dropped[0];
  }

  /// Both have one rank. A scalar has no axis to work on, so it is just copied.
  static void write_to(Tensor& target, const Tensor& source, auto assignment) {
    std::visit(
        [&]<int Rank>(Ranked<Rank>& t) {
          if constexpr (Rank == 0) {
            t = std::get<0>(source);
          } else {
            assignment(t, std::get<Rank>(source));
          }
        },
        target);
  }

  template <int Rank = 0>
  static Tensor of_rank(std::size_t rank, auto expression) {
    if constexpr (Rank < highest_rank) {
      if (rank != Rank) return of_rank<Rank + 1>(rank, expression);
    }
    return Ranked<Rank>(expression.template operator()<Rank>());
  }

  /// A scalar has no axis to work on, so every valid request leaves it as it is.
  static Tensor evaluated(const Tensor& tensor, auto expression) {
    return std::visit(
        [&]<int Rank>(const Ranked<Rank>& t) -> Tensor {
          if constexpr (Rank == 0) {
            return t;
          } else {
            return Ranked<Eigen::internal::traits<decltype(expression(t))>::NumDimensions>(
                expression(t));
          }
        },
        tensor);
  }

  static float& cell(Tensor& tensor, List at) {
    return std::visit(
        [&]<int Rank>(Ranked<Rank>& t) -> float& {
          if constexpr (Rank == 0) {
            return t();
          } else {
            return t(indices<Rank>(at));
          }
        },
        tensor);
  }
};

}  // namespace

TENSORLAWS_SUITE(eigen, EigenTensor);
