#include <tensorlaws/generators.hpp>

#include <algorithm>
#include <ostream>
#include <stdexcept>

#include <tensorlaws/reference/steps.hpp>

#include <set>
#include <tensorlaws/reference/shape.hpp>
#include "generators/as_gen.hpp"
#include "generators/draw/draw.hpp"
#include "generators/shrink/repairs.hpp"
#include "generators/shrink/smaller.hpp"

namespace tensorlaws::gen {
namespace {

using namespace detail;

void require(bool condition, const char* complaint) {
  if (!condition) throw std::invalid_argument(complaint);
}

Scope scope_of(const ShapeOptions& options) {
  require(options.min_rank >= 0 && options.min_rank <= options.max_rank,
          "ShapeOptions: the ranks must satisfy 0 <= min_rank <= max_rank");
  require(options.max_cells > 0 && options.max_extent > 0,
          "ShapeOptions: max_cells and max_extent must be positive");
  return {.profile = {.min_rank = options.min_rank,
                      .max_rank = options.max_rank,
                      .max_argument = options.max_extent,
                      .empty_tensors = options.empty_tensors},
          .max_cells = options.max_cells};
}

bool within(const Ints& dims, const ShapeOptions& options) {
  const Int least = options.empty_tensors ? 0 : 1;
  return std::ssize(dims) >= options.min_rank && std::ssize(dims) <= options.max_rank &&
         cell_count(dims) <= options.max_cells && std::ranges::all_of(dims, [&](Int extent) {
           return extent >= least && extent <= options.max_extent;
         });
}

std::vector<Ints> only_within(std::vector<Ints> shapes, const ShapeOptions& options) {
  std::erase_if(shapes, [&](const Ints& dims) { return !within(dims, options); });
  return shapes;
}

/// Extents of at most `most` whose product is `count`, and no more of them than `rank`.
std::optional<Ints> factored(const reference::Nat& count, Int most, Int rank, const Ints& primes) {
  if (count == 1) return Ints{};
  if (pow(reference::Nat(most), static_cast<unsigned>(rank)) < count) return std::nullopt;
  std::set<Int, std::greater<>> divisors{1};
  for (const Int prime : primes) {
    for (const Int divisor : Ints(divisors.begin(), divisors.end())) {
      if (divisor <= most / prime && count % (divisor * prime) == 0)
        divisors.insert(divisor * prime);
    }
  }
  for (const Int extent : divisors) {
    auto rest = extent > 1 ? factored(count / extent, extent, rank - 1, primes) : std::nullopt;
    if (!rest) continue;
    rest->push_back(extent);
    return rest;
  }
  return std::nullopt;
}

/// Some shape within `options` that has the count of `dims`, if there is one.
std::optional<Ints> any_target(const Ints& dims, const ShapeOptions& options) {
  std::optional<Ints> target = Ints{0};
  if (cell_count(dims) > 0) {
    Ints primes;
    for (const Int extent : dims)
      std::ranges::copy(prime_factors(extent), std::back_inserter(primes));
    target = factored(reference::logical_numel(dims), options.max_extent,
                      std::min<Int>(options.max_rank, std::ssize(primes)), primes);
  }
  if (target && std::ssize(*target) < options.min_rank) target->resize(options.min_rank, 1);
  return target;
}

bool suits(const Ints& target, const Ints& dims, const ShapeOptions& options) {
  return within(target, options) &&
         reference::logical_numel(target) == reference::logical_numel(dims);
}

/// A drawn shape may have merged extents past `max_extent`. `fallback` is known to suit.
Ints target_within(Draw& draw, const Ints& dims, const ShapeOptions& options,
                   const Ints& fallback) {
  // `Draw` works in `int64`.
  const bool fits = cell_count(dims) < std::numeric_limits<Int>::max();
  const Ints target =
      fits ? draw.equal_count(dims) : permuted(fallback, draw.permutation(fallback.size()));
  return suits(target, dims, options) ? target : fallback;
}

template <class T, class Build, class Moves>
rc::Gen<T> drawn(const Scope& scope, const Build& build, Moves moves) {
  return as_gen<T>(
      [=](std::uint64_t seed, int size) {
        Draw draw(seed, size, scope, SizeMix::normal);
        return build(draw);
      },
      moves);
}

std::vector<std::uint32_t> smaller_indices(std::uint32_t index) {
  const Ints numbers = smaller_numbers(index);
  return {numbers.begin(), numbers.end()};
}

template <class One>
rc::Gen<Ints> near_miss(const Ints& dims, Ints One::* list) {
  return drawn<Ints>(
      {Profile::spec()},
      [=](Draw& draw) { return std::get<One>(draw.near_miss(One{}, dims).op).*list; },
      smaller_lists);
}

void show_bound(std::ostream& out, std::optional<Int> bound) {
  if (bound) out << *bound;
}

}  // namespace

rc::Gen<Ints> shape(ShapeOptions options) {
  return drawn<Ints>(
      scope_of(options), [](Draw& draw) { return draw.shape(); },
      [=](const Ints& dims) { return only_within(smaller_lists(dims), options); });
}

rc::Gen<F32> value() {
  return drawn<F32>({}, [](Draw& draw) { return draw.value(); }, smaller_values);
}

rc::Gen<std::vector<F32>> values(const Ints& dims) {
  using List = std::vector<F32>;
  return drawn<List>(
      {}, [=](Draw& draw) { return expand(draw.values(dims)); },
      [](const List& cells) {
        const List counting = expand(Recipe{.count = std::ssize(cells)});
        return std::vector<List>(cells == counting ? 0 : 1, counting);
      });
}

rc::Gen<std::uint32_t> flat_index(const Ints& dims) {
  const Int count = std::min(cell_count(dims), Int{1} << 32);
  require(count > 0, "flat_index: an empty shape has no index");
  return drawn<std::uint32_t>(
      {}, [=](Draw& draw) { return static_cast<std::uint32_t>(draw.position(count)); },
      smaller_indices);
}

rc::Gen<std::uint32_t> raw_index(const Ints& dims) {
  const Int count = std::min(cell_count(dims), Int{1} << 32);
  return drawn<std::uint32_t>(
      {}, [=](Draw& draw) { return draw.raw_index(count); }, smaller_indices);
}

rc::Gen<Ints> coordinate(const Ints& dims) {
  require(cell_count(dims) > 0, "coordinate: an empty shape has no coordinate");
  return drawn<Ints>(
      {}, [=](Draw& draw) { return draw.coordinate(dims); },
      [](const Ints& at) {
        auto lists = smaller_lists(at);
        std::erase_if(lists, [&](const Ints& list) { return list.size() != at.size(); });
        return lists;
      });
}

rc::Gen<Ints> equal_count_target(const Ints& dims, ShapeOptions options) {
  options.max_cells = std::max<Int>(cell_count(dims), 1);
  options.empty_tensors |= cell_count(dims) == 0;
  const Scope scope = scope_of(options);
  const std::optional<Ints> fallback = within(dims, options) ? dims : any_target(dims, options);
  require(fallback && suits(*fallback, dims, options),
          "equal_count_target: no shape within the options has that count");
  return drawn<Ints>(
      scope, [=](Draw& draw) { return target_within(draw, dims, options, *fallback); },
      [=](const Ints& target) { return only_within(smaller_groupings(target), options); });
}

rc::Gen<Ints> permutation(std::size_t rank) {
  return drawn<Ints>({}, [=](Draw& draw) { return draw.permutation(rank); }, smaller_permutations);
}

rc::Gen<Reshape> reshape(ShapeOptions options) {
  const auto build = [=](Draw& draw) {
    const Ints input = draw.shape();
    return Reshape{input, target_within(draw, input, options, input)};
  };
  return drawn<Reshape>(scope_of(options), build, [=](const Reshape& pair) {
    std::vector<Reshape> pairs;
    for (const Ints& input : only_within(smaller_lists(pair.input), options)) {
      Op request = op::Reshape{pair.target};
      if (cell_count(input) != cell_count(pair.input)) make_valid(request, {input}, {}, 0);
      const Ints& target = *requested_dims(request);
      if (within(target, options)) pairs.push_back({input, target});
    }
    for (const Ints& target : only_within(smaller_groupings(pair.target), options)) {
      pairs.push_back({pair.input, target});
    }
    return pairs;
  });
}

rc::Gen<Permute> permute(ShapeOptions options) {
  const auto build = [](Draw& draw) {
    const Ints input = draw.shape();
    return Permute{input, draw.permutation(input.size())};
  };
  return drawn<Permute>(scope_of(options), build, [=](const Permute& pair) {
    std::vector<Permute> pairs;
    // `smaller_lists` begins by dropping each entry in turn.
    for (const Ints& input : smaller_lists(pair.input)) {
      const bool dropped = input.size() < pair.input.size();
      pairs.push_back({input, dropped ? without_axis(pair.axes, std::ssize(pairs)) : pair.axes});
    }
    for (const Ints& axes : smaller_permutations(pair.axes)) pairs.push_back({pair.input, axes});
    std::erase_if(pairs, [&](const Permute& other) { return !within(other.input, options); });
    return pairs;
  });
}

rc::Gen<Slice> slice(Int extent) {
  require(extent >= 0, "slice: the extent is negative");
  const auto build = [=](Draw& draw) {
    const op::Slice request = draw.slice({extent}, 0);
    return Slice{request.start, request.stop, request.step};
  };
  return drawn<Slice>({}, build, [](const Slice& bounds) {
    std::vector<Slice> slices;
    for (const auto bound : {&Slice::start, &Slice::stop}) {
      const std::optional<Int>& present = bounds.*bound;
      if (!present) continue;
      slices.emplace_back(bounds).*bound = std::nullopt;
      for (const Int number : smaller_numbers(*present))
        slices.emplace_back(bounds).*bound = number;
    }
    for (const Int step : smaller_numbers(bounds.step)) {
      if (step != 0) slices.emplace_back(bounds).step = step;
    }
    return slices;
  });
}

rc::Gen<Ints> nearly_valid_shape(const Limits& limits) {
  return drawn<Ints>(
      {.profile = {.max_rank = limits.rank.value_or(6), .limits = limits}},
      [](Draw& draw) {
        return std::get<op::Filled>(draw.near_miss(op::Filled{}, draw.shape()).op).dims;
      },
      smaller_lists);
}

rc::Gen<Ints> nearly_valid_target(const Ints& dims) { return near_miss(dims, &op::Reshape::dims); }

rc::Gen<Ints> nearly_valid_permutation(std::size_t rank) {
  return near_miss(Ints(rank, 1), &op::Permute::axes);
}

rc::Gen<Ints> nearly_valid_coordinate(const Ints& dims) { return near_miss(dims, &op::Read::at); }

std::ostream& operator<<(std::ostream& out, const Reshape& reshape) {
  return out << rc::toString(reshape.input) << " reshaped to " << rc::toString(reshape.target);
}

std::ostream& operator<<(std::ostream& out, const Permute& permute) {
  return out << rc::toString(permute.input) << " permuted by " << rc::toString(permute.axes);
}

std::ostream& operator<<(std::ostream& out, const Slice& slice) {
  show_bound(out, slice.start);
  show_bound(out << ':', slice.stop);
  return out << ':' << slice.step;
}

}  // namespace tensorlaws::gen
