#pragma once

#include <algorithm>
#include <vector>

#include <tensorlaws/core/setup.hpp>

#include "generators/draw/dice.hpp"

namespace tensorlaws::detail {

/// An element type, which is one of the `usual` where the subject has any, and a value for each
/// option. The plainest value, which most users have, comes more often than the others.
inline void choose_setup(Dice dice, const Setups& setups, Setup& setup,
                         std::vector<Dtype> usual = {}) {
  std::erase_if(usual, [&](Dtype dtype) { return std::ranges::count(setups.dtypes, dtype) == 0; });
  setup.encoding = Encoding(dice.pick_from(usual.empty() ? setups.dtypes : usual));
  for (const OptionList& option : setups.options)
    setup.options.push_back(dice.one_in(3) ? option.choices.front()
                                           : dice.pick_from(option.choices));
}

}  // namespace tensorlaws::detail
