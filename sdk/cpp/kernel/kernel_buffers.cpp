#include "sdk/cpp/kernel/kernel_buffers.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <tensorlaws/adapter/subject.hpp>
#include <tensorlaws/reference/steps.hpp>

#include "runner/explain/difference.hpp"
#include "runner/support/settings.hpp"
#include "sdk/cpp/kernel/element_values.hpp"

namespace tensorlaws::detail {
namespace {

std::string buffer_name(const char* side, std::size_t k, std::size_t count) {
  return count == 1 ? side : fmt::format("{}{}", side, k + 1);
}

}  // namespace

const std::byte* KernelBuffers::input(reference::Tensor& model) {
  const std::size_t size = element_.size;
  const std::size_t first = count();
  numbered_.resize(numbered_.size() + model.cells.size() * size);
  GuardedBuffer& buffer = inputs_.emplace_back(model.cells.size() * size, 0);
  std::byte* data = buffer.place(placements_[0], alignment_, 0);
  for (std::size_t i = 0; i < model.cells.size(); ++i) {
    model.cells[i] = F32::from_bits(static_cast<std::uint32_t>(first + i));
    put_value(element_, cell_of(values_, static_cast<Int>(first + i - 1)),
              &numbered_[(first + i) * size]);
  }
  std::copy_n(numbered_.data() + first * size, model.cells.size() * size, data);
  buffer.seal();
  return data;
}

F32 KernelBuffers::constant(const void* value) {
  const auto* bytes = static_cast<const std::byte*>(value);
  numbered_.insert(numbered_.end(), bytes, bytes + element_.size);
  return F32::from_bits(static_cast<std::uint32_t>(count() - 1));
}

std::byte* KernelBuffers::output(const reference::Tensor& expected) {
  Output& output = outputs_.emplace_back(expected, element_.size);
  output.data = output.buffer.place(placements_[1], alignment_, 1);
  output_cells_ += expected.cells.size();
  for (std::size_t i = 0; i < expected.cells.size(); ++i) {
    if (expected.cells[i].bits() >= count())
      throw UsageError(
          "a cell of an output's model comes from no input: give a constant as k.constant(value)");
    put_unlike(element_, element_of(expected.cells[i]), output.data + i * element_.size);
  }
  output.buffer.seal();
  return output.data;
}

void KernelBuffers::require_cells(const Output& output, const std::string& name) const {
  const std::vector<F32>& cells = output.expected.cells;
  std::vector<std::size_t> wrong;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!same_value(element_, element_of(cells[i]), output.data + i * element_.size))
      wrong.push_back(i);
  }
  if (wrong.empty()) return;

  const std::byte* wanted = element_of(cells[wrong[0]]);
  const std::byte* got = output.data + wrong[0] * element_.size;
  std::vector<std::byte> poison(element_.size);
  put_unlike(element_, wanted, poison.data());
  throw Misbehaved{
      fmt::format("{}, of shape {}: at {} expected {}, {}; {} of {} cells differ{}", name,
                  bracketed(output.expected.dims),
                  bracketed(coordinate_of(output.expected.dims, static_cast<Int>(wrong[0]))),
                  value_text(element_, wanted),
                  same_value(element_, poison.data(), got) && !element_.is_bool
                      ? "but it was never written"
                      : "got " + value_text(element_, got),
                  wrong.size(), cells.size(), wrong.size() == 1 ? "s" : "")};
}

void KernelBuffers::verify() {
  if (outputs_.empty()) throw UsageError("the check has no k.output, so nothing is checked");
  for (std::size_t k = 0; k < inputs_.size(); ++k)
    inputs_[k].require_untouched(buffer_name("in", k, inputs_.size()), element_.size,
                                 "which is its input");
  for (std::size_t k = 0; k < outputs_.size(); ++k) {
    Output& output = outputs_[k];
    const std::string name = buffer_name("out", k, outputs_.size());
    std::copy_n(output.data, output.expected.cells.size() * element_.size, output.buffer.sealed());
    output.buffer.require_untouched(name, element_.size, "");
    require_cells(output, name);
  }
}

}  // namespace tensorlaws::detail
