#include "sdk/cpp/kernel/kernel_laws.hpp"

#include <algorithm>
#include <bit>

#include "properties/clause.hpp"
#include "properties/laws.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Int highest_rank = 12;
constexpr Int highest_unpinned_rank = 4;

Int pinned_cells(const KernelOptions& options) {
  Ints pinned;
  for (const auto& [axis, extent] : options.extents) pinned.push_back(extent);
  return cell_count(pinned);
}

Int lowest_rank(const KernelOptions& options) {
  return options.extents.empty() ? 1 : options.extents.rbegin()->first + 1;
}

ViewChain chain_for(Draw& outer, Ints dims, Use use, const KernelOptions& options) {
  Scope scope = outer.scope();
  scope.operations &= ~(options.positive_strides ? ops<op::Flip, op::BroadcastTo>() : OpSet());
  scope.profile.negative_steps = !options.positive_strides;
  scope.profile.negative_positions = false;
  Draw draw(outer.bits(), scope, cell_count(dims));
  if (!options.dense_last_axis) return draw.view_chain(dims, use);

  // The other axes have any view chain, and the rows may be padded.
  const Int last = dims.back();
  const Int padding = draw.pick({0, 0, 1, 3, 8});
  dims.pop_back();
  ViewChain chain = draw.view_chain(dims, use);
  chain.parent.push_back(last + padding);
  for (Op& op : chain.ops) {
    if (auto* permute = std::get_if<op::Permute>(&op))
      permute->axes.push_back(std::ssize(permute->axes));
    if (Ints* target = requested_dims(op)) target->push_back(last + padding);
  }
  if (padding > 0) chain.ops.emplace_back(op::Slice{std::ssize(dims), 0, last});
  return chain;
}

void permute(Script& s, Draw& draw, const Ints& axes, const KernelOptions& options) {
  s.apply(dense(s, draw, kernel_shape(draw, std::ssize(axes), options)), op::Permute{axes});
}

void strided_copy(Script& s, Draw& draw, const KernelOptions& options) {
  const Int rank =
      options.rank ? *options.rank : draw.between(lowest_rank(options), highest_unpinned_rank);
  const Ints dims = kernel_shape(draw, rank, options);
  const ViewChain target =
      draw.one_in(3) ? ViewChain{dims} : chain_for(draw, dims, Use::write, options);
  const ViewChain source = draw.one_in(5) ? target : chain_for(draw, dims, Use::read, options);
  const Named to = follow(s, draw, target);
  s.assign(to, follow(s, draw, source));
}

}  // namespace

// The free extents are drawn as a shape of their own, so that pinning one costs no coverage.
Ints kernel_shape(Draw& outer, Int rank, const KernelOptions& options) {
  const Int free = rank - std::ssize(options.extents);
  const Int pinned = pinned_cells(options);
  const Int most = std::max<Int>(outer.scope().max_cells / 2 / pinned, 1);
  Ints dims(free, 1);
  if (free > 0 && outer.one_in(30 * pinned)) {
    // A loop counter wraps only on its own axis, so each axis needs its turn at being long.
    dims[outer.index(free)] = outer.between(1, 2);
    dims[outer.index(free)] = std::min(most, 65'536 + outer.between(1, 300));
  } else if (free > 0) {
    const Scope scope{.profile = {.min_rank = free, .max_rank = free, .empty_tensors = false},
                      .max_cells = most};
    dims = Draw(outer.bits(), 100, scope, SizeMix::heavy).shape();
    const Int affordable = std::max(cell_count(dims) / pinned, std::max<Int>(4'096 / pinned, 2));
    while (cell_count(dims) > 2 * affordable) (*std::ranges::max_element(dims) += 1) /= 2;
  }
  for (const auto& [axis, extent] : options.extents) dims.insert(dims.begin() + axis, extent);
  return dims;
}

std::optional<std::string> mistake_in(const Kernel& kernel) {
  const KernelOptions& options = kernel.options;
  if (!std::has_single_bit(options.alignment) || options.alignment > 4096) {
    return "the alignment must be a power of two, up to 4096";
  }
  if (kernel.axes && !std::ranges::is_permutation(*kernel.axes, identity(kernel.axes->size()))) {
    return "the axes must be 0, 1, 2 and so on, in any order";
  }
  const Int rank =
      kernel.axes ? std::ssize(*kernel.axes) : options.rank.value_or(highest_unpinned_rank);
  if (options.rank.value_or(rank) != rank) return "the rank must be the number of axes";
  if (rank < 1 || rank > highest_rank) return "the rank must be from 1 to 12";
  for (const auto& [axis, extent] : options.extents) {
    if (axis < 0 || axis >= rank || extent < 1)
      return "a pinned extent must be positive, and on one of the axes";
  }
  return std::nullopt;
}

Law law_for(const Kernel& kernel) {
  if (kernel.axes) {
    return law_of(
        {"kernel.permute",
         "The kernel moves every element to its permuted place, and touches nothing else.",
         [axes = *kernel.axes, options = kernel.options](Script& s, Draw& draw) {
           permute(s, draw, axes, options);
         }});
  }
  return law_of(
      {"kernel.strided_copy", "The kernel copies every element, and touches nothing else.",
       [options = kernel.options](Script& s, Draw& draw) { strided_copy(s, draw, options); }});
}

}  // namespace tensorlaws::detail
