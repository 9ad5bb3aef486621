#include "runner/kernel/wrong_cells.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include <tensorlaws/reference/steps.hpp>

#include "runner/explain/difference.hpp"
#include "runner/kernel/elements.hpp"

namespace tensorlaws::detail {
namespace {

/// Such as ", from key[0, 1]". Empty unless exactly one place had that value.
std::string origin_of(const std::byte* value, const Element& element,
                      const std::deque<DrawnTensor>& tensors) {
  const std::size_t width = element.size;
  std::vector<std::string> places;
  for (const DrawnTensor& tensor : tensors) {
    const TensorRole role = tensor.spec.role;
    if (tensor.spec.element.size != width || role == TensorRole::indices ||
        role == TensorRole::table)
      continue;
    for (std::size_t at = 0; role != TensorRole::output && at < tensor.initial.size();
         at += width) {
      if (places.size() > 1 || !same_value(element, &tensor.initial[at], value)) continue;
      const Ints coordinate = coordinate_of(tensor.spec.dims, static_cast<Int>(at / width));
      places.push_back(tensor.name + bracketed(coordinate));
    }
    // One byte would match by chance.
    const auto& filler = tensor.memory().filler();
    if (width > 1 && !std::ranges::search(filler, std::span(value, width)).empty())
      places.push_back("a gap or a guard of " + tensor.name);
  }
  return places.size() == 1 ? ", from " + places[0] : "";
}

}  // namespace

std::optional<KernelFault> wrong_cell(const CellsToJudge& cells,
                                      const std::deque<DrawnTensor>& tensors, bool is_second_run) {
  const Element& element = cells.element;
  const std::size_t size = cells.got.size();
  if (size == 0 || std::memcmp(cells.wanted.data(), cells.got.data(), size) == 0) return {};
  std::size_t first = 0;
  std::size_t wrong = 0;
  for (std::size_t at = 0; at < size; at += element.size) {
    if (!same_value(element, &cells.wanted[at], &cells.got[at]) && wrong++ == 0) first = at;
  }
  if (wrong == 0) return std::nullopt;

  const CellBytes poison(element.size, poison_byte(is_second_run));
  const std::byte* before = cells.before.empty() ? poison.data() : &cells.before[first];
  const std::byte* wanted = &cells.wanted[first];
  const std::byte* got = &cells.got[first];
  const bool is_unwritten = same_value(element, before, got) && element.dtype != Dtype::boolean;
  const bool was_to_stay = !cells.before.empty() && same_value(element, before, wanted);
  const std::string place =
      bracketed(coordinate_of(cells.dims, static_cast<Int>(first / element.size)));
  return KernelFault{
      .message = fmt::format(
          "wrong cells in {}: at {} expected {}, {}; {} of {} cells differ{}", cells.name, place,
          was_to_stay ? "no change" : value_text(element, wanted),
          is_unwritten ? "but it was never written"
                       : "got " + value_text(element, got) + origin_of(got, element, tensors),
          wrong, size / element.size, wrong == 1 ? "s" : ""),
      .statement = fmt::format("wrong cells in {}, at {}, {} in all", cells.name, place, wrong),
      .specials = is_unwritten ? 0 : specials_of(element, wanted)};
}

}  // namespace tensorlaws::detail
