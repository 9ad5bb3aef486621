#include "runner/kernel/twist_plan.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "generators/draw/draw.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

/// A twist that is refused is sent less often, but still: other amounts or extents may get through.
constexpr Int turns_lost_by_a_refusal = 3;

/// `twist`, with its amounts drawn afresh.
Twist varied(Twist twist, Dice& dice) {
  switch (twist.kind) {
    case TwistKind::offset:
      twist.by[1] = twist.by[0] == 1 ? dice.pick({1, 1, 1, 2, 3, 4, 5, 7}) : 1;
      break;
    case TwistKind::gaps:
      twist.by = {dice.pick({1, 1, 2, 3, 4, 5, 8, 16})};
      // Rows that are padded to an alignment get past a kernel's checks.
      if (dice.one_in(3)) twist.by = {1, dice.pick({8, 16, 64})};
      break;
    case TwistKind::step:
      twist.by = {dice.pick({2, 2, 3})};
      break;
    case TwistKind::swapped:
      twist.by = identity(twist.axis + 1);
      if (dice.one_in(2)) {  // An earlier axis lies innermost, as channels may.
        const auto moved = twist.by.begin() + dice.between(0, twist.axis - 1);
        std::rotate(moved, moved + 1, twist.by.end());
      }
      while (twist.by.back() == twist.axis) dice.shuffle(twist.by);
      break;
    case TwistKind::far_stride:
    case TwistKind::far_pool:
      twist.by = {dice.pick({31, 32})};
      break;
    default:
      break;
  }
  return twist;
}

std::size_t kind_of(const Twist& twist) { return static_cast<std::size_t>(twist.kind); }

bool has_a_twin(const Attempt& attempt, const std::string& name) {
  const TensorNote& own = *attempt.tensor(name);
  return std::ranges::any_of(attempt.tensors, [&](const TensorNote& other) {
    return &other != &own && other.dims == own.dims && other.strides != own.strides;
  });
}

}  // namespace

TwistPlan::Target* TwistPlan::target_of(const Twist& twist) {
  const auto found = std::ranges::find_if(targets_, [&](const Target& target) {
    return target.twist.kind == twist.kind && target.twist.tensor == twist.tensor &&
           variant_of(target.twist) == variant_of(twist);
  });
  return found == targets_.end() ? nullptr : &*found;
}

TwistPlan::Target* TwistPlan::least_sent(Dice& dice, bool for_several) {
  std::array<std::vector<Target*>, drawn_twist_kinds> by_kind;
  for (Target& target : targets_) {
    const bool would_hide_others = target.is_suspect || target.refused > target.passed;
    if (target.is_open && !(for_several && would_hide_others))
      by_kind.at(kind_of(target.twist)).push_back(&target);
  }
  std::vector<std::size_t> kinds;
  for (std::size_t kind = 0; kind < by_kind.size(); ++kind) {
    if (!by_kind[kind].empty()) kinds.push_back(kind);
  }
  if (kinds.empty()) return nullptr;
  std::vector<Target*>& targets = by_kind[dice.pick_from(kinds)];
  dice.shuffle(targets);
  return for_several ? targets[0] : std::ranges::min(targets, {}, &Target::sent);
}

void TwistPlan::add_further(std::vector<Twist>& twists, Dice& dice) {
  const Twist first = twists[0];
  if (!is_far(first) && dice.one_in(3)) {  // All share one layout.
    for (const auto& [name, allowed] : seen_) {
      const Twist same{first.kind, name, first.axis, first.by};
      const Target* target = target_of(same);
      if (target && target->is_open && !target->is_suspect && same != first &&
          twists.size() < most_draws_of_a_kind / 2)
        twists.push_back(same);
    }
    return;
  }
  for (Int more = dice.between(1, 4); more > 0; --more) {
    const Twist& other = least_sent(dice, true)->twist;
    const auto clashes = [&](const Twist& twist) {
      return twist.tensor == other.tensor && (is_far(twist) || twist.kind == other.kind);
    };
    if (!is_far(other) && std::ranges::none_of(twists, clashes))
      twists.push_back(varied(other, dice));
  }
}

void TwistPlan::link_twins(std::vector<Twist>& twists) const {
  for (const Precondition& link : twins_) {
    const auto on_either = [&](const Twist& twist) {
      return twist.tensor == link.tensor || twist.tensor == link.twin;
    };
    const auto found = std::ranges::find_if(twists, on_either);
    if (found == twists.end()) continue;
    Twist shared = *found;
    std::erase_if(twists, on_either);
    for (const std::string& name : {link.twin, link.tensor})
      twists.emplace_back(shared).tensor = name;
  }
}

std::vector<Twist> TwistPlan::next(Dice& dice) {
  const std::size_t roll = dice.index(100);
  const bool are_several = roll >= 80;
  Target* target = roll < 25 ? nullptr : least_sent(dice, are_several);
  if (target == nullptr) return {};
  ++target->sent;
  std::vector twists{varied(target->twist, dice)};
  if (are_several) add_further(twists, dice);
  link_twins(twists);
  const auto is_avoided = [&](const auto& entry) { return entry.first.rules_out(twists); };
  return std::ranges::any_of(avoided_, is_avoided) ? std::vector<Twist>() : twists;
}

void TwistPlan::add_targets(const TensorNote& tensor) {
  if (!tensor.like.empty()) own_layout_.ruled_out.insert(tensor.name);
  if (!tensor.like.empty() || !seen_[tensor.name].insert(tensor.allowed).second) return;
  for (std::size_t kind = 0; kind < drawn_twist_kinds; ++kind) {
    for (Int variant = 0; tensor.allowed.at(kind) >> variant != 0; ++variant) {
      Twist twist{static_cast<TwistKind>(kind), tensor.name, variant};
      if (twist.kind == TwistKind::offset)
        twist = {twist.kind, tensor.name, 0, {offset_grains.at(variant), 1}};
      if ((tensor.allowed.at(kind) >> variant & 1) == 0 || target_of(twist)) continue;
      Target& target = targets_.emplace_back(Target{twist});
      for (const auto& [precondition, is_known] : avoided_)
        apply(precondition, target, true, is_known);
    }
  }
}

void TwistPlan::note(const Attempt& attempt) {
  for (const TensorNote& tensor : attempt.tensors) add_targets(tensor);
  const std::vector<Twist>& twists = attempt.draw.twists;
  const bool passed = attempt.outcome == KernelOutcome::passed;
  // A refusal of several twists does not say which it is for.
  if (!passed && (attempt.outcome != KernelOutcome::refused || twists.size() != 1)) return;
  for (const Twist& twist : twists) {
    Target* target = target_of(twist);
    if (target == nullptr) continue;
    ++(passed ? target->passed : target->refused);
    ++(passed ? scores_.at(kind_of(twist)).passed : scores_.at(kind_of(twist)).refused);
    if (!passed) target->sent += turns_lost_by_a_refusal;
    if (attempt.spoils) target->is_open = false;
  }
  if (twists.size() == 1 && has_a_twin(attempt, twists[0].tensor))
    ++(passed ? own_layout_.passed : own_layout_.refused);
}

void TwistPlan::apply(const Precondition& precondition, Target& target, bool closes,
                      bool is_known) {
  if (precondition.kind == Precondition::Kind::like || !precondition.rules_out({&target.twist, 1}))
    return;
  target.is_suspect = true;
  target.is_open = target.is_open && !closes;
  if (is_known) scores_.at(kind_of(target.twist)).known.insert(target.twist.tensor);
}

void TwistPlan::suspect(const Precondition& precondition) {
  if (precondition.kind == Precondition::Kind::like) {
    twins_.push_back(precondition);
    own_layout_.failed.insert(precondition.tensor);
  }
  for (Target& target : targets_) apply(precondition, target, false, false);
}

void TwistPlan::note_failure(const Attempt& failed) {
  const Twist& twist = failed.draw.twists.at(0);
  if (twist.kind == TwistKind::strides) return;
  scores_.at(kind_of(twist)).failed.insert(twist.tensor);
  for (Target& target : targets_) {
    if (target.is_suspect && target.twist.kind == twist.kind && target.twist.tensor == twist.tensor)
      target.is_open = false;
  }
}

void TwistPlan::avoid(const Precondition& precondition, bool is_known) {
  if (precondition.kind == Precondition::Kind::like && is_known) {
    twins_.push_back(precondition);
    own_layout_.known.insert(precondition.tensor);
  }
  avoided_.emplace_back(precondition, is_known);
  for (Target& target : targets_) apply(precondition, target, true, is_known);
}

std::string TwistPlan::table() const {
  const auto line = [](std::string_view name, const Score& score, const char* otherwise) {
    std::vector<std::string> parts;
    const auto add = [&](const char* what, const std::set<std::string>& names) {
      if (!names.empty()) parts.push_back(fmt::format("{} {}", what, fmt::join(names, ", ")));
    };
    add("FAILED on", score.failed);
    if (score.passed > 0) parts.push_back(fmt::format("passed {}", score.passed));
    if (score.refused > 0) parts.push_back(fmt::format("refused {}", score.refused));
    add("known to fail on", score.known);
    add("ruled out for", score.ruled_out);
    if (parts.empty()) parts.emplace_back(otherwise);
    return indented(fmt::format("{:16}{}", name, fmt::join(parts, "; ")), "  ");
  };
  std::string text;
  for (std::size_t kind = 0; kind < drawn_twist_kinds; ++kind) {
    const bool is_allowed = std::ranges::any_of(
        targets_, [&](const Target& target) { return kind_of(target.twist) == kind; });
    text += line(twist_names.at(kind), scores_.at(kind), is_allowed ? "not reached" : "ruled out");
  }
  text += line("its own layout", own_layout_, "no twins were twisted");

  std::set<std::string> far;
  for (const Target& target : targets_) {
    if (is_far(target.twist) && target.passed > 0) far.insert(target.twist.tensor);
  }
  const std::string which =
      far.empty() ? "no tensor" : fmt::format("{}, and no other tensor", fmt::join(far, ", "));
  return text + indented("past 2^31       " + which, "  ");
}

}  // namespace tensorlaws::detail
