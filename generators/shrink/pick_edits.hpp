#pragma once

#include <cstddef>
#include <functional>

#include <tensorlaws/core/pick_items.hpp>

// How the items of a `pick` or a `put` shrink, and follow an input that has shrunk.
namespace tensorlaws::detail {

/// Calls `use(change)` for each change that makes the indices and masks of `items` plainer.
void for_each_plainer_pick(const PickItems& items,
                           const std::function<void(const std::function<void(PickItems&)>&)>& use);

/// Fits the masks to `input`, and the indices to each other. With `distinct`, it tries to name no
/// place twice.
void mend_pick(PickItems& items, const Ints& input, bool distinct, std::size_t way);

/// For an input of `rank` axes that lost `axis`.
void forget_axis_in_pick(PickItems& items, Int axis, Int rank);

/// The shape nearest to `source` that broadcasts to `picked`.
Ints fitting_source(const Ints& picked, const Ints& source);

}  // namespace tensorlaws::detail
