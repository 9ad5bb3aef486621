#include "runner/kernel/causes.hpp"

#include <algorithm>
#include <cstdlib>

#include "runner/search/law_result.hpp"

namespace tensorlaws::detail {
namespace {

constexpr int most_twins_tried = 4;

Int alignment_against(const Twist& offset) { return Int{16} << variant_of(offset); }

bool is_not_positive(const Twist& twist) {
  return twist.kind == TwistKind::reversed || twist.kind == TwistKind::broadcast;
}

std::vector<Twist> twists_of(std::span<const Twist> twists, const std::string& tensor) {
  std::vector<Twist> own;
  for (const Twist& twist : twists) {
    if (twist.tensor == tensor) own.push_back({twist.kind, {}, twist.axis, twist.by});
  }
  return own;
}

std::optional<Precondition> twin_that_helps(Attempts& attempts, const Attempt& failed) {
  const Twist& twist = failed.draw.twists[0];
  const TensorNote* own = failed.tensor(twist.tensor);
  int tried = 0;
  for (const TensorNote& other : failed.tensors) {
    if (&other == own || other.dims.size() != own->dims.size() || other.is_unnamed ||
        (other.dims != own->dims && twist.kind != TwistKind::far_pool) ||
        ++tried > most_twins_tried)
      continue;
    KernelDraw both = failed.draw;
    both.twists.emplace_back(twist).tensor = other.name;
    const Attempt again = attempts.guess(both, terms_for(failed.fault.kind));
    if (again.outcome != KernelOutcome::passed || again.draw.twists.size() < 2) continue;
    const auto [earlier, later] = std::minmax({own, &other});
    return Precondition{Precondition::Kind::like, later->name, 0, earlier->name};
  }
  return std::nullopt;
}

/// Shrinking has many ways to end among small numbers, so only a larger one says what is needed.
bool reaches(Int value, Int needed) {
  return (needed >= -trivial_cells && needed <= trivial_cells) ||
         (needed < 0 ? value <= needed : value >= needed);
}

}  // namespace

bool Precondition::rules_out(std::span<const Twist> twists) const {
  if (kind == Kind::like) return twists_of(twists, tensor) != twists_of(twists, twin);
  return std::ranges::any_of(twists, [&](const Twist& twist) {
    if (twist.tensor != tensor) return false;
    if (kind == Kind::near) return is_far(twist);
    if (kind == Kind::positive_strides) return is_not_positive(twist);
    if (kind == Kind::no_far_stride) return twist.kind == TwistKind::far_stride;
    if (twist.kind == TwistKind::offset)
      return kind == Kind::align && alignment_against(twist) <= value;
    return kind == Kind::dense_from && twist.kind != TwistKind::far_pool && twist.axis >= value;
  });
}

bool Precondition::outdoes(const Precondition& other) const {
  using enum Kind;
  if (tensor != other.tensor) return false;
  if (kind == align) return other.kind == align && value > other.value;
  if (kind == near) return other.kind == no_far_stride;
  if (kind != dense_from) return false;
  if (other.kind == dense_from) return value < other.value;
  return value == 0 && (other.kind == positive_strides || other.kind == no_far_stride);
}

bool has_hard_values(const KernelDraw& draw) {
  return draw.values != Recipe::Pattern::counting && draw.values != Recipe::Pattern::normal;
}

bool show_alike(const Attempt& a, const Attempt& b) {
  const auto start = [](const std::string& statement) {
    return statement.substr(0, statement.find_first_of(",["));
  };
  return a.fault.kind == b.fault.kind && start(a.fault.statement) == start(b.fault.statement);
}

bool KernelCause::is_met_by(const Attempt& other) const {
  if (precondition) return precondition->rules_out(other.draw.twists);
  const KernelDraw& needed = shrunk.draw;
  const auto has_integer = [&](const auto& named) {
    const Int* value = find_named(other.draw.integers, named.first);
    return named.second == shrunk.least.at(named.first) || (value && reaches(*value, named.second));
  };
  const auto has_choice = [&](const auto& named) {
    return shrunk.earlier_choices.at(named.first).empty() ||
           std::ranges::count(other.draw.choices, named) > 0;
  };
  const auto has_list = [&](const auto& named) {
    const Ints* list = find_named(other.draw.lists, named.first);
    if (named.second.empty()) return true;
    return list && !list->empty() &&
           reaches(std::ranges::max(*list), std::max<Int>(std::ranges::max(named.second), 0));
  };
  return (!has_hard_values(needed) || has_hard_values(other.draw)) &&
         std::ranges::includes(other.list_traits, shrunk.list_traits) &&
         std::ranges::all_of(needed.integers, has_integer) &&
         std::ranges::all_of(needed.choices, has_choice) &&
         std::ranges::all_of(needed.lists, has_list);
}

bool KernelCause::explains(const Attempt& failed) const {
  if (!is_met_by(failed)) return false;
  // A twist may be what lets a bad entry or a hard value show. Any fault of its own shows without
  // them too.
  const bool may_be_twisted =
      !shrunk.list_traits.empty() ||
      (has_hard_values(shrunk.draw) && (shrunk.fault.specials & failed.fault.specials) != 0);
  return precondition ||
         (show_alike(shrunk, failed) && (failed.draw.twists.empty() || may_be_twisted));
}

KernelCause cause_of(Attempts& attempts, Attempt shrunk) {
  using enum Precondition::Kind;
  if (shrunk.draw.twists.empty()) return {std::move(shrunk)};
  const Twist& twist = shrunk.draw.twists[0];
  Precondition precondition{dense_from, twist.tensor, twist.axis};
  if (is_not_positive(twist)) precondition.kind = positive_strides;
  if (is_far(twist)) {
    // To rule out the stride must not hide a fault in the pool.
    const bool has_pool =
        shrunk.tensor(twist.tensor)->allowed[static_cast<std::size_t>(TwistKind::far_pool)] != 0;
    precondition.kind = has_pool && twist.kind == TwistKind::far_stride ? no_far_stride : near;
  }
  if (twist.kind == TwistKind::offset) {
    precondition = {align, twist.tensor, alignment_against(twist)};
  } else if (shrunk.draw.twists.size() == 1) {
    precondition = twin_that_helps(attempts, shrunk).value_or(precondition);
  }
  return {std::move(shrunk), std::move(precondition)};
}

}  // namespace tensorlaws::detail
