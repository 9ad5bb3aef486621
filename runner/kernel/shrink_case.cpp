#include "runner/kernel/shrink_case.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <set>

#include "generators/draw/draw.hpp"
#include "generators/shrink/smaller.hpp"
#include "runner/kernel/causes.hpp"

namespace tensorlaws::detail {
namespace {

using Draws = std::vector<KernelDraw>;

constexpr Seconds time_to_shrink{12};
/// Each death costs a new process.
constexpr Seconds time_to_shrink_a_death{25};
/// Longer lists are made smaller only in stretches.
constexpr std::size_t short_list = 12;
constexpr std::size_t neighbours_kept = 8;
/// Whether a hard value lands on the cell that matters is luck, so a smaller case gets more tries.
constexpr std::uint32_t seeds_for_hard_values = 8;

/// Compared in order. The twist that a stronger keyword rules out is the lighter.
std::array<long double, 9> weight_of(const Attempt& attempt) {
  const KernelDraw& draw = attempt.draw;
  std::array<long double, 9> weight{};
  auto& [count, far, axes, kinds, values, choices, integers, lists, amounts] = weight;
  for (const Twist& twist : draw.twists) {
    ++count;
    far += is_far(twist) ? 1 : 0;
    axes += twist.kind == TwistKind::offset ? 2 - variant_of(twist) : twist.axis;
    kinds += static_cast<int>(twist.kind);
    for (const Int amount : twist.by) amounts += amount;
  }
  values = has_hard_values(draw) ? 2 : draw.values == Recipe::Pattern::normal ? 1 : 0;
  for (const auto& [name, earlier] : attempt.earlier_choices) choices += earlier.size();
  for (const auto& [name, value] : draw.integers) integers += std::fabs(value - 0.25L) + 1;
  for (const auto& [name, list] : draw.lists) {
    for (const Int entry : list) lists += std::fabs(entry - 0.25L) + 1;
  }
  lists += attempt.list_traits.size() * 0.125L;
  return weight;
}

std::vector<Twist> plainer_twists(const Twist& twist) {
  using enum TwistKind;
  std::vector<Twist> plainer;
  const auto add = [&](TwistKind kind, Int axis, Ints by) {
    if (const Twist other{kind, twist.tensor, axis, std::move(by)}; other != twist)
      plainer.push_back(other);
  };
  if (twist.kind == offset) {
    for (const Int grain : {32, 16, 1}) {
      if (grain >= twist.by[0]) add(offset, 0, {grain, 1});
    }
    return plainer;
  }
  for (Int axis = 0; axis <= twist.axis && twist.kind != far_pool; ++axis) {
    add(gaps, axis, {1});
    if (twist.kind != gaps || axis < twist.axis) add(step, axis, {2});
  }
  if (twist.kind == far_stride && twist.axis > 0) {
    Ints order = identity(twist.axis + 1);
    std::ranges::rotate(order, order.end() - 1);
    add(swapped, twist.axis, order);
  }
  if (is_far(twist)) add(twist.kind, twist.axis, {31});
  return plainer;
}

Draws with_plainer_twist(const Attempt& best, std::size_t k) {
  Draws draws;
  if (k >= best.draw.twists.size()) return draws;
  std::erase(draws.emplace_back(best.draw).twists, best.draw.twists[k]);
  for (const Twist& twist : plainer_twists(best.draw.twists[k]))
    draws.emplace_back(best.draw).twists[k] = twist;
  return draws;
}

Draws with_plainer_choice(const Attempt& best, std::size_t k) {
  Draws draws;
  if (k == 0) {
    for (const auto values : {Recipe::Pattern::counting, Recipe::Pattern::normal})
      if (values != best.draw.values) draws.emplace_back(best.draw).values = values;
  } else if (k <= best.draw.choices.size()) {
    for (const std::string& label : best.earlier_choices.at(best.draw.choices[k - 1].first))
      if (draws.size() < short_list) draws.emplace_back(best.draw).choices[k - 1].second = label;
  }
  return draws;
}

/// An integer may be the length of some lists. They then lose a stretch, and not always their end.
void add_with_lists_cut(Draws& draws, const KernelDraw& smaller, Int count, Stretch lost) {
  KernelDraw cut = smaller;
  for (auto& [name, list] : cut.lists) {
    const Int each = std::ssize(list) % count == 0 ? std::ssize(list) / count : 0;
    list = without(std::move(list), {lost.first * each, lost.length * each});
  }
  if (cut.lists != smaller.lists) draws.push_back(std::move(cut));
}

Draws with_smaller_integer(const Attempt& best, std::size_t k) {
  Draws draws;
  if (k >= best.draw.integers.size()) return draws;
  const auto& [name, value] = best.draw.integers[k];
  const Int least = best.least.at(name);
  if (value == least) return draws;
  Ints numbers = smaller_numbers(value);
  std::erase_if(numbers, [&](Int number) { return least > 0 && number <= least; });
  if (least > 0) numbers.insert(numbers.begin(), least);
  const bool has_equals =
      std::ranges::count(best.draw.integers, value, &std::pair<std::string, Int>::second) > 1;
  for (const Int number : numbers) {
    KernelDraw smaller = best.draw;
    smaller.integers[k].second = number;
    draws.push_back(smaller);
    if (number > 0 && number < value) {
      const bool tries_each = number + 1 == value && value <= static_cast<Int>(short_list);
      for (Int first = 0; first < (tries_each ? number : 1); ++first)
        add_with_lists_cut(draws, smaller, value, {first, value - number});
    }
    if (!has_equals) continue;
    for (auto& [key, other] : draws.emplace_back(best.draw).integers)
      other = other == value ? number : other;
  }
  return draws;
}

Draws with_smaller_list(const Attempt& best, std::size_t k) {
  Draws draws;
  if (k >= best.draw.lists.size()) return draws;
  const Ints& list = best.draw.lists[k].second;
  std::set<Ints> seen{list};
  const auto add = [&](Ints other) {
    if (seen.insert(other).second) draws.emplace_back(best.draw).lists[k].second = std::move(other);
  };
  add(Ints(list.size(), 0));
  add(Ints(list.size(), 1));
  add(identity(list.size()));
  Ints halved = list;
  for (Int& entry : halved) entry /= 2;
  add(halved);
  for (const Stretch stretch : stretches_of(list.size())) {
    if (draws.size() < 4 * short_list) add(zeroed(list, stretch));
  }
  for (std::size_t i = 0; i < list.size() && list.size() <= short_list; ++i) {
    for (const Int number : smaller_numbers(list[i])) {
      add(with_extent(list, i, number));
      Ints all = list;
      std::ranges::replace(all, list[i], number);
      add(all);
    }
  }
  return draws;
}

class CaseShrinker {
 public:
  CaseShrinker(Attempts& attempts, Attempt failed,
               const std::function<bool(const Attempt&)>& is_another)
      : attempts_(attempts), best_(std::move(failed)), is_another_(is_another) {}

  ShrunkCase result() && {
    for (std::uint32_t seeds = 1; has_time();) {
      bool improved = false;
      for (const auto candidates :
           {with_plainer_twist, with_plainer_choice, with_smaller_integer, with_smaller_list}) {
        for (std::size_t k = 0; k <= most_draws_of_a_kind; ++k) {
          while (has_time() && takes_one_of(candidates(best_, k), seeds)) improved = true;
        }
      }
      if (improved) continue;
      if (seeds > 1 || !has_hard_values(best_.draw)) break;
      seeds = seeds_for_hard_values;
    }
    return {std::move(best_), std::move(neighbours_)};
  }

 private:
  bool has_time() const {
    return std::chrono::steady_clock::now() - start_ <
           (best_.spoils ? time_to_shrink_a_death : time_to_shrink);
  }

  /// Stray memory decides whether a bad address kills, and wrong cells say more than a death.
  bool is_the_same(const Attempt& next) const {
    const FailureKind kind = best_.fault.kind;
    return next.failed() && (next.fault.kind == kind ||
                             (kind == FailureKind::crash && next.fault.kind == FailureKind::cells));
  }

  bool takes_one_of(Draws draws, std::uint32_t seeds) {
    for (KernelDraw& draw : draws) {
      for (std::uint32_t turn = 0; turn < seeds && has_time(); ++turn, ++draw.seed) {
        if (!tried_.insert(line_for({draw})).second) continue;
        Attempt next = attempts_.guess(draw, terms_for(best_.fault.kind));
        if (next.outcome == KernelOutcome::passed) {
          neighbours_.insert(neighbours_.begin(), next);
          neighbours_.resize(std::min(neighbours_.size(), neighbours_kept));
        }
        if (!is_the_same(next) || !(weight_of(next) < weight_of(best_)) || is_another_(next))
          continue;
        best_ = std::move(next);
        return true;
      }
    }
    return false;
  }

  Attempts& attempts_;
  Attempt best_;
  const std::function<bool(const Attempt&)>& is_another_;
  std::set<std::string> tried_;
  std::vector<Attempt> neighbours_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

ShrunkCase shrunk_case(Attempts& attempts, Attempt failed,
                       const std::function<bool(const Attempt&)>& is_another) {
  return CaseShrinker(attempts, std::move(failed), is_another).result();
}

}  // namespace tensorlaws::detail
