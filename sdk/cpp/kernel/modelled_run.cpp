#include "sdk/cpp/kernel/modelled_run.hpp"

#include <algorithm>
#include <cstring>
#include <deque>

#include <fmt/format.h>

#include <tensorlaws/adapter/subject.hpp>
#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"
#include "runner/explain/difference.hpp"
#include "runner/model/cause.hpp"
#include "runner/support/settings.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

/// The elements that the cells of the models stand for. Number 0 is that of zero bytes.
class NumberedElements {
 public:
  /// Gives the number of the first.
  std::uint32_t add(std::span<const std::byte> elements, std::size_t size) {
    if (runs_.empty() || runs_.back().size != size) runs_.push_back({count_, size, {}});
    runs_.back().bytes.insert(runs_.back().bytes.end(), elements.begin(), elements.end());
    return std::exchange(count_, count_ + static_cast<std::uint32_t>(elements.size() / size));
  }

  const std::byte* at(F32 cell, std::size_t size) {
    const std::uint32_t number = cell.bits();
    if (number == 0) {
      zeros_.resize(size);
      return zeros_.data();
    }
    if (number >= count_)
      throw UsageError(
          "a cell of a model comes from no input: give a constant as k.constant(value)");
    const Run& run = number >= runs_.back().first
                         ? runs_.back()
                         : *(std::ranges::upper_bound(runs_, number, {}, &Run::first) - 1);
    if (run.size != size)
      throw UsageError(
          fmt::format("a model of {}-byte elements has one of {} bytes", size, run.size));
    return &run.bytes[(number - run.first) * size];
  }

  CellBytes all_of(const reference::Tensor& model, std::size_t size) {
    if (std::ssize(model.cells) != cell_count(model.dims))
      throw UsageError(fmt::format("a model of shape {} has {} cells", bracketed(model.dims),
                                   model.cells.size()));
    CellBytes bytes(model.cells.size() * size);
    std::byte* next = bytes.data();
    for (const F32 cell : model.cells) next = std::copy_n(at(cell, size), size, next);
    return bytes;
  }

 private:
  struct Run {
    std::uint32_t first;
    std::size_t size;
    CellBytes bytes;
  };

  std::vector<Run> runs_;
  std::uint32_t count_ = 1;
  CellBytes zeros_;
};

/// Throws the exception in hand again, unless it is the kernel's. Then it gives its message.
std::string kernels_own_exception() {
  try {
    throw;
  } catch (const Unsupported& unsupported) {
    throw SkippedCase{"unsupported: " + unsupported.reason};
  } catch (const tl::bad_expected_access<Error>& refusal) {
    throw UsageError("the reference refused a step of the model with " +
                     std::string(to_string(refusal.error())));
  } catch (const Redraw&) {
    throw;
  } catch (const SkippedCase&) {
    throw;
  } catch (const KernelRefusal&) {
    throw;
  } catch (const CallsAreOver&) {
    throw;
  } catch (const UsageError&) {
    throw;
  } catch (...) {
    const Observation seen = observation_of_exception();
    return seen.outcome == Outcome::out_of_memory ? "it ran out of memory" : seen.message;
  }
}

class ModelledRun final : public KernelRun {
 public:
  ModelledRun(BodyRun& run, Int alignment) : run_(run), alignment_(alignment) {}

  Int extent(std::string_view name, const ExtentOptions& options) override {
    return run_.choose.extent(name, options);
  }
  Int integer(std::string_view name, Int low, Int high) override {
    return run_.choose.integer(name, low, high);
  }
  std::size_t choice(std::string_view name, const std::vector<std::string>& labels) override {
    return run_.choose.choice(name, labels);
  }
  Ints lengths(std::string_view name, Int count, const LengthOptions& options) override {
    return run_.choose.lengths(name, count, options);
  }

  Cells tensor(TensorRole role, Request request) override {
    DrawnTensor& made = run_.tensor(request.name, spec_of(role, request));
    reference::Tensor& model =
        cells_.emplace_back(&made, reference::Tensor{request.dims, {}, {}, wide_limits}).second;
    std::uint32_t number = numbered_.add(made.initial, request.element.size);
    model.cells.resize(cell_count(model.dims));
    for (F32& cell : model.cells) cell = F32::from_bits(number++);
    return handle(made, model);
  }
  Integers indices(Request request, const IndexOptions& options) override {
    return with_values(run_.indices(request.name, spec_of(TensorRole::indices, request), options));
  }
  Integers table(Request request, const Ints& values) override {
    return with_values(run_.table(request.name, spec_of(TensorRole::table, request), values));
  }

  F32 constant(const void* value, std::size_t size) override {
    return F32::from_bits(numbered_.add({static_cast<const std::byte*>(value), size}, size));
  }
  const void* value(F32 cell, std::size_t size) override { return numbered_.at(cell, size); }

  void expect(const void* cells, const Ints& dims, const Element& element,
              const reference::Tensor& model) override {
    const CellBytes wanted = numbered_.all_of(model, element.size);
    Ints strides;
    while (strides.size() < dims.size())
      strides.push_back(stride_of(dims, strides.size()) * static_cast<Int>(element.size));
    run_.expect({static_cast<const std::byte*>(cells), dims, strides, element.size},
                {wanted.data(), model.dims, {}, element.size}, element);
  }

  [[noreturn]] void reject() override { throw Redraw{"k.assume does not hold"}; }
  [[noreturn]] void refuse() override { throw KernelRefusal{kernels_own_exception()}; }

  void count_a_call() override { run_.count_a_call(); }

  void hand_in_models() {
    for (const auto& [tensor, model] : cells_) {
      if (model.dims != tensor->spec.dims) {
        throw UsageError(fmt::format("{} has the shape {}, and its model was given the shape {}",
                                     tensor->name, bracketed(tensor->spec.dims),
                                     bracketed(model.dims)));
      }
      tensor->wanted = numbered_.all_of(model, tensor->spec.element.size);
    }
    for (const auto& [tensor, values] : integers_) run_.want_values(*tensor, values);
  }

 private:
  TensorSpec spec_of(TensorRole role, const Request& request) const {
    TensorSpec spec{role, request.dims, request.element, request.options};
    if (spec.options.align == 1) spec.options.align = alignment_;
    return spec;
  }

  template <class Model>
  KernelTensor<void, Model> handle(const DrawnTensor& made, Model& model) const {
    return {{run_.tensors().size() - 1}, made.data(), made.layout.dims, made.layout.strides, model};
  }

  Integers with_values(DrawnTensor& made) {
    return handle(made, integers_.emplace_back(&made, made.values).second);
  }

  BodyRun& run_;
  Int alignment_;
  NumberedElements numbered_;
  std::deque<std::pair<DrawnTensor*, reference::Tensor>> cells_;
  std::deque<std::pair<DrawnTensor*, Ints>> integers_;
};

}  // namespace

Body modelled(KernelBody body) {
  return {[body = std::move(body)](BodyRun& run) {
    ModelledRun modelled_run(run, static_cast<Int>(body.options.alignment));
    try {
      body.run(modelled_run);
    } catch (...) {
      // A body may call its kernel without k.call, and then no twist excuses an exception.
      const std::string message = kernels_own_exception();
      throw KernelFault{FailureKind::wrong_refusal, "it threw an exception: " + message,
                        words_of(message)};
    }
    modelled_run.hand_in_models();
  }};
}

}  // namespace tensorlaws::detail
