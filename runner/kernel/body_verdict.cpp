// What a run of a body comes to.

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include <tensorlaws/reference/steps.hpp>

#include "runner/explain/difference.hpp"
#include "runner/kernel/body_run.hpp"
#include "runner/kernel/elements.hpp"
#include "runner/kernel/wrong_cells.hpp"
#include "runner/support/save.hpp"

namespace tensorlaws::detail {
namespace {

/// A case of so few cells is never too much for an interpreter, so an endless loop is a hang.
constexpr Int cells_of_a_quick_case = 200;

bool are_equal(const CellBytes& a, const CellBytes& b) {
  return a.empty() || std::memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace

void BodyRun::note(KernelFault fault) {
  if (noted_) return;
  noted_ = std::move(fault);
  if (on_fault != nullptr) on_fault(*noted_);
}

void BodyRun::count_a_call() {
  if (++calls_ == terms_.calls) throw CallsAreOver{};
}

void BodyRun::expect(const ArrayView& result, const ArrayView& model, const Element& element) {
  if (result.dims != model.dims) {
    const std::string got = "a result of the shape " + bracketed(result.dims);
    return note({FailureKind::shape,
                 fmt::format("{}, where the model has {}", got, bracketed(model.dims)), got});
  }
  const std::size_t width = result.width;
  if (width != model.width) {
    const std::string got = fmt::format("a result of {}-byte elements", width);
    return note({FailureKind::type,
                 fmt::format("{}, where those of the model have {}", got, model.width), got});
  }
  const Ints offsets = offsets_of(result.dims, result.strides);
  CellBytes got(offsets.size() * width);
  for (std::size_t i = 0; i < offsets.size(); ++i)
    std::memcpy(&got[i * width], result.data + offsets[i], width);
  has_judged_cells_ = has_judged_cells_ || !got.empty();
  if (auto fault =
          wrong_cell({"the result", model.dims, element, {model.data, got.size()}, got, {}},
                     tensors_, terms_.is_second))
    note(std::move(*fault));
}

std::vector<CellBytes> BodyRun::judge(Ended ended) {
  std::vector<CellBytes> cells;
  for (DrawnTensor& tensor : tensors_) cells.push_back(tensor.take_cells());
  for (const DrawnTensor& tensor : tensors_) {
    if (auto fault = tensor.stray_access()) throw std::move(*fault);
  }
  if (noted_) throw KernelFault(*noted_);
  for (std::size_t k = 0; k < cells.size() && ended != Ended::early; ++k) {
    const DrawnTensor& tensor = tensors_[k];
    const TensorSpec& spec = tensor.spec;
    const bool is_written = spec.role == TensorRole::inout || spec.role == TensorRole::output;
    if (ended == Ended::in_a_refusal && (is_written || are_equal(cells[k], tensor.initial)))
      continue;
    has_judged_cells_ = has_judged_cells_ || !are_equal(tensor.wanted, tensor.initial);
    if (auto fault = wrong_cell(
            {tensor.name, spec.dims, spec.element, tensor.wanted, cells[k], tensor.initial},
            tensors_, terms_.is_second))
      throw std::move(*fault);
  }
  return cells;
}

std::optional<Int> BodyRun::effort() const {
  return cells_ <= cells_of_a_quick_case ? std::nullopt : std::optional(terms_.effort);
}

KernelDraw BodyRun::settled() const {
  KernelDraw draw = draw_;
  draw.integers = choose.drawn().integers;
  draw.choices = choose.drawn().choices;
  draw.lists = choose.drawn().lists;
  draw.twists.clear();
  for (const DrawnTensor& tensor : tensors_) {
    if (!tensor.spec.options.like)
      std::ranges::copy(tensor.twists, std::back_inserter(draw.twists));
  }
  return draw;
}

std::vector<std::string> BodyRun::draws_in_words() const {
  std::vector<std::string> words;
  const KernelDraw& drawn = choose.drawn();
  for (const auto& [name, value] : drawn.integers)
    words.push_back(fmt::format("{} = {}", name, value));
  for (const auto& [name, label] : drawn.choices)
    words.push_back(fmt::format("{} = {}", name, label));
  for (const auto& [name, list] : drawn.lists)
    words.push_back(fmt::format("{} of {} entries", name, list.size()));
  for (const DrawnTensor& tensor : tensors_) {
    words.push_back(fmt::format("{}, {} of shape {}", tensor.name, type_name(tensor.spec.element),
                                bracketed(tensor.spec.dims)));
    if (tensor.spec.role != TensorRole::table) continue;
    const std::string_view bytes(reinterpret_cast<const char*>(tensor.initial.data()),
                                 tensor.initial.size());
    words.back() += ", with values of the digest " + digest_of(bytes);
  }
  return words;
}

}  // namespace tensorlaws::detail
