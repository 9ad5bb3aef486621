#pragma once

#include <tensorlaws/core/setup.hpp>

#include "generators/draw/dice.hpp"

namespace tensorlaws::detail {

/// An element type, and a value for each option. The plainest value, which most users have, comes
/// more often than the others.
inline void choose_setup(Dice dice, const Setups& setups, Setup& setup) {
  setup.encoding = Encoding(dice.pick_from(setups.dtypes));
  for (const OptionList& option : setups.options)
    setup.options.push_back(dice.one_in(3) ? option.choices.front()
                                           : dice.pick_from(option.choices));
}

}  // namespace tensorlaws::detail
