// Eigen's Tensor module as a subject. Its rank is static, so a tensor is one of five types.

#include <unsupported/Eigen/CXX11/Tensor>

#include <variant>

#include <tensorlaws/gtest.hpp>

namespace {

using tensorlaws::Int;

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

 private:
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
