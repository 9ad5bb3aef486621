#pragma once

#include <type_traits>
#include <utility>

#include <rapidcheck/Gen.h>
#include <rapidcheck/Random.h>
#include <rapidcheck/seq/Create.h>
#include <rapidcheck/shrinkable/Create.h>

namespace tensorlaws::detail {

/// The RapidCheck generator that builds a value with `build(seed, size)`, and shrinks it to each
/// of `moves(value)`. Shrinking the built value reaches minima that shrinking its draws does not.
template <class T, class Build, class Moves>
rc::Gen<T> as_gen(Build build, Moves moves) {
  return [build = std::move(build), moves = std::move(moves)](rc::Random random, int size) {
    return rc::shrinkable::shrinkRecur(T(build(random.next(), size)), [moves](const T& value) {
      if constexpr (std::is_same_v<decltype(moves(value)), rc::Seq<T>>) {
        return moves(value);
      } else {
        return rc::seq::fromContainer(moves(value));
      }
    });
  };
}

}  // namespace tensorlaws::detail
