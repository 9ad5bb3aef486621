#include "sdk/cpp/kernel/kernel_subject.hpp"

#include <algorithm>
#include <numeric>

#include <tensorlaws/adapter/subject.hpp>
#include <tensorlaws/reference/maps.hpp>
#include <tensorlaws/reference/steps.hpp>

#include "sdk/cpp/kernel/kernel_call.hpp"

namespace tensorlaws::detail {
namespace {

namespace maps = reference::maps;

Strided dense(const Ints& dims, std::vector<F32> cells) {
  Strided t{std::make_shared<std::vector<F32>>(std::move(cells)), 0, dims, Ints(dims.size())};
  std::exclusive_scan(dims.rbegin(), dims.rend(), t.strides.rbegin(), Int{1}, std::multiplies<>());
  return t;
}

/// The view that a map describes: its strides are how far one step along each axis moves.
Strided view(const Strided& t, const Result<maps::Map>& map) {
  const auto offset_of = [&](const Ints& at) {
    return std::inner_product(t.strides.begin(), t.strides.end(), map->source(at).begin(),
                              t.offset);
  };
  Ints at(map.value().dims.size(), 0);
  Strided result{t.storage, offset_of(at), map->dims, {}};
  for (Int& component : at) {
    component = 1;
    result.strides.push_back(offset_of(at) - result.offset);
    component = 0;
  }
  return result;
}

class KernelAdapter {
 public:
  using Tensor = Strided;
  using List = std::span<const Int>;

  KernelAdapter(const Kernel& kernel, Progress& progress) : kernel_(kernel), progress_(progress) {}

  static Profile profile() {
    return {.max_rank = 16,
            .min_argument = -(Int{1} << 31),
            .max_argument = Int{1} << 31,
            .empty_tensors = false,
            .invalid_requests = false};
  }

  Tensor from_values(List dims, std::span<const float> values) {
    return dense({dims.begin(), dims.end()}, {values.begin(), values.end()});
  }
  Ints dims(const Tensor& t) { return t.dims; }
  F32 read(const Tensor& t, List at) {
    return values(t)[flat_index(t.dims, {at.begin(), at.end()})];
  }
  std::vector<F32> values(const Tensor& t) {
    std::vector<F32> cells;
    for (const Int offset : offsets_of(t)) cells.push_back((*t.storage)[t.offset + offset]);
    return cells;
  }

  Tensor slice(Tensor& t, Int axis, std::optional<Int> start, std::optional<Int> stop, Int step) {
    return view(t, maps::slice(t.dims, axis, start, stop, step));
  }
  Tensor select(Tensor& t, Int axis, Int index) {
    return view(t, maps::select(t.dims, axis, index));
  }
  Tensor flip(Tensor& t, Int axis) { return view(t, maps::flip(t.dims, axis)); }
  Tensor broadcast_to(Tensor& t, List dims) {
    return view(t, maps::broadcast_to(t.dims, {dims.begin(), dims.end()}, no_limits));
  }

  Tensor permute(Tensor& t, List axes) {
    Tensor permuted = view(t, maps::permute(t.dims, {axes.begin(), axes.end()}));
    if (!kernel_.axes) return permuted;
    require(std::ranges::equal(axes, *kernel_.axes), "the kernel has other axes");
    require_extents(t.dims);
    Tensor out = dense(permuted.dims, std::vector(cell_count(t.dims), unwritten));
    call_kernel(kernel_, dense(t.dims, values(t)), out, values(permuted), progress_);
    return out;
  }

  void assign(Tensor& target, Tensor& source) {
    const KernelOptions& options = kernel_.options;
    require(!kernel_.axes, "the kernel is a permute");
    require(options.rank ? std::ssize(target.dims) == options.rank : !target.dims.empty(),
            "the kernel has another rank");
    require_extents(target.dims);
    for (const Ints& strides : {target.strides, source.strides}) {
      require(
          !options.positive_strides || std::ranges::all_of(strides, [](Int s) { return s > 0; }),
          "the kernel takes only positive strides");
      require(!options.dense_last_axis || strides.back() == 1,
              "the kernel takes only a dense last axis");
    }
    call_kernel(kernel_, source, target, values(source), progress_);
  }

 private:
  static void require(bool holds, const char* reason) {
    if (!holds) throw Unsupported{reason};
  }

  void require_extents(const Ints& dims) const {
    for (const auto& [axis, extent] : kernel_.options.extents) {
      require(axis < std::ssize(dims) && dims[axis] == extent, "the kernel has other extents");
    }
  }

  const Kernel& kernel_;
  Progress& progress_;
};

}  // namespace

std::shared_ptr<Subject> kernel_subject(Kernel kernel) {
  return std::make_shared<AdapterSubject<KernelAdapter>>(
      [kernel = std::move(kernel)](Progress& progress) {
        return std::make_unique<KernelAdapter>(kernel, progress);
      });
}

}  // namespace tensorlaws::detail
