#include "runner/model/samples.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <set>

#include "generators/draw/dice.hpp"
#include "runner/model/huge.hpp"
#include "runner/model/lazy_tensors.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Int random_samples = 512;
constexpr Int most_written_samples = 128;

/// Chooses among the cells of one tensor.
class Sampler {
 public:
  Sampler(const Ints& dims, Dtype dtype) : dims_(dims), count_(cell_count(dims)), dtype_(dtype) {}

  Ints samples() const { return {chosen_.begin(), chosen_.end()}; }

  /// Gives false if that is all of them.
  bool add_ends_and_thresholds() {
    const bool is_small = count_ <= 2 * random_samples;
    add_around(0, is_small ? count_ : 32);
    add_around(count_, 32);
    for (const Threshold& threshold : thresholds) add_around(threshold.cells(dtype_), 8);
    return !is_small;
  }

  /// Half are near the ends of some axes, where pads, seams and tails are.
  void add_at_random() {
    for (Int sample = 0; sample < random_samples; ++sample) {
      add_around(dice_.between(0, count_ - 1), 0);
      Ints at;
      for (const Int extent : dims_) {
        const Int near = dice_.between(0, std::min<Int>(extent - 1, 5));
        const Int anywhere = dice_.between(0, extent - 1);
        at.push_back(dice_.pick({near, extent - 1 - near, anywhere}));
      }
      add_around(flat_index(dims_, at), 0);
    }
  }

  /// With the places that a write would reach if its offset wrapped.
  void add_written(std::vector<Ints> written) {
    dice_.shuffle(written);
    written.resize(std::min<std::size_t>(written.size(), most_written_samples));
    for (const Ints& at : written) {
      const Int index = flat_index(dims_, at);
      add_around(index, 1);
      for (const Threshold& threshold : thresholds) add_around(index % threshold.cells(dtype_), 0);
    }
  }

  /// Those that come from the ends of a source, and from both sides of each threshold in it.
  void add_by_origin(const Ints& source, const LazyTensors::Reader& cells) {
    const Int count = cell_count(source);
    if (count <= 2 * random_samples) return;
    Ints wanted{0, count - 1};
    for (const Threshold& threshold : thresholds) {
      const Int first = threshold.cells(dtype_);
      wanted.insert(wanted.end(), {first - 1, first, first + 1});
    }
    std::erase_if(wanted, [&](Int index) { return index >= count; });
    for (const Int index : wanted)
      add_around(flat_index(dims_, nearest_to(source, coordinate_of(source, index), cells)), 2);
  }

 private:
  void add_around(Int index, Int reach) {
    for (Int near = std::max<Int>(index - reach, 0); near <= index + reach && near < count_; ++near)
      chosen_.insert(near);
  }

  /// A map has no inverse. So this walks toward the cell that comes from `wanted`, in ever shorter
  /// steps along each axis.
  Ints nearest_to(const Ints& source, const Ints& wanted, const LazyTensors::Reader& cells) {
    const auto distance = [&](const Ints& at) {
      const LazyTensors::Cell cell = cells(at);
      if (cell.source != &source) return std::numeric_limits<Int>::max();
      Int sum = 0;
      for (std::size_t k = 0; k < wanted.size(); ++k) sum += std::abs(cell.at[k] - wanted[k]);
      return sum;
    };
    Ints best = coordinate_of(dims_, dice_.between(0, count_ - 1));
    Int least = distance(best);
    for (int pass = 0; pass < 3; ++pass) {
      for (std::size_t k = 0; k < dims_.size(); ++k) {
        for (Int step = Int{1} << Dice::octave_of(dims_[k]); step > 0 && least > 0; step /= 2) {
          for (const Int move : {step, -step}) {
            Ints at = best;
            at[k] = (at[k] + move + dims_[k]) % dims_[k];
            if (const Int now = distance(at); now < least)
              std::tie(best, least) = std::tie(at, now);
          }
        }
      }
    }
    return best;
  }

  const Ints& dims_;
  Int count_;
  Dtype dtype_;
  Dice dice_{static_cast<std::uint64_t>(count_)};
  std::set<Int> chosen_;
};

}  // namespace

Trial with_samples(Trial trial, const Aliasing& aliasing) {
  LazyTensors tensors(trial);
  std::vector<const Ints*> sources;
  for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
    const Step& step = trial.program.steps[k];
    Forecast& forecast = trial.forecasts[k];
    if (forecast.refusal) continue;
    tensors.perform(k, alias_of(step.op, aliasing) != Alias::never);
    if (role_of(step.op) == Role::source) sources.push_back(&forecast.dims);
    if (!reads_cells(step)) continue;
    Sampler sampler(forecast.dims, trial.program.setup.dtype());
    if (sampler.add_ends_and_thresholds()) {
      sampler.add_at_random();
      sampler.add_written(tensors.written(step.in));
      for (const Ints* source : sources) sampler.add_by_origin(*source, tensors.reader(step.in));
    }
    forecast.samples = sampler.samples();
  }
  return trial;
}

}  // namespace tensorlaws::detail
