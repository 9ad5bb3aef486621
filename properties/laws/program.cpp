#include "properties/families.hpp"

namespace tensorlaws::detail {
namespace {

/// A random chain over several live tensors. Each chain draws from a few kinds of step only, so
/// that rare combinations of them run deep.
class Chain {
 public:
  Chain(Script& s, Draw& draw) : s_(s), draw_(draw), live_{dense(s, draw, draw.shape())} {
    for (Int kinds = draw.between(2, 7); kinds > 0; --kinds) {
      const bool writes = s.has<op::Write>() && draw.one_in(4);
      const OpSet among = writes ? of_role(Role::change) : ~ops<op::Inspect>();
      kinds_.set(some_kind(draw, among).index());
    }
  }

  Int length() const { return draw_.between(2, 5) + draw_.repeats(9); }

  /// Adds a valid step, unless the one that it draws does not apply.
  void step() {
    const Named tensor = some_tensor();
    const Op& kind = some_kind(draw_, kinds_);
    if (std::holds_alternative<op::Assign>(kind)) {
      s_.offer(tensor, op::Assign{source_for(tensor).slot});
    } else if (const auto request = draw_.request(kind, tensor.dims)) {
      if (const auto made = s_.offer(tensor, *request).made) live_.push_back(*made);
    }
  }

  void near_miss() { send_near_miss(s_, draw_, some_tensor(), kinds_); }

  void invalid() {
    send_invalid(s_, draw_, some_tensor(), ~ops<op::Inspect, op::Observe, op::Clone>());
  }

  /// The newest tensor, and one other: a cached answer for either may go stale.
  void look() {
    s_.inspect(live_.back());
    s_.inspect(draw_.pick_from(live_));
  }

 private:
  Named some_tensor() { return draw_.one_in(3) ? draw_.pick_from(live_) : live_.back(); }

  Named source_for(const Named& target) {
    std::vector<Named> fitting = live_;
    std::erase_if(fitting, [&](const Named& other) { return other.dims != target.dims; });
    if (fitting.size() > 1 && !draw_.one_in(3)) return draw_.pick_from(fitting);
    return *live_.insert(live_.begin(), operand(s_, draw_, target.dims));
  }

  Script& s_;
  Draw& draw_;
  std::vector<Named> live_;
  OpSet kinds_;
};

void run_chain(Script& s, Draw& draw, bool look_after_each) {
  Chain chain(s, draw);
  const bool with_refusals = draw.one_in(4);
  for (Int steps = chain.length(); steps > 0; --steps) {
    chain.step();
    if (with_refusals && draw.one_in(3)) chain.near_miss();
    if (look_after_each) chain.look();
  }
}

void each_step(Script& s, Draw& draw) { run_chain(s, draw, true); }

void at_end(Script& s, Draw& draw) { run_chain(s, draw, false); }

/// Calls that differ in one thing from the one before, which is what a cache's key leaves out.
void repeated(Script& s, Draw& draw) {
  const Op& kind = some_kind(draw, ~ops<op::Inspect, op::Assign>());
  Named input = operand(
      s, draw, draw.shape({.unit_axis = std::holds_alternative<op::Squeeze>(kind)}), Use::write);
  std::optional<Op> request = draw.request(kind, input.dims);
  if (!request) throw OutsideScope{"the profile has no valid request of this kind"};
  const bool look = draw.one_in(2);
  for (Int calls = 1 + draw.repeats(5); calls > 0 && request; --calls) {
    if (!dims_after(*request, input.dims, {}, draw.profile().limits))
      request = draw.request(kind, input.dims);
    const auto output = request ? s.offer(input, *request).made : std::nullopt;
    if (look) s.inspect(output.value_or(input));
    switch (draw.index(6)) {
      case 0:
      case 1:
        input = operand(s, draw, input.dims, Use::write);
        break;
      case 2:
        input = dense(s, draw,
                      draw.one_in(2) ? draw.equal_count(input.dims) : draw.lookalike(input.dims));
        break;
      case 3:
        request = draw.request(kind, input.dims);
        break;
      default: {
        const Named& written = output && draw.one_in(3) ? *output : input;
        if (const auto write = draw.request(op::Write{}, written.dims)) s.offer(written, *write);
      }
    }
  }
}

void refusals(Script& s, Draw& draw) {
  Chain chain(s, draw);
  for (Int rounds = draw.repeats(3); rounds > 0; --rounds) {
    chain.step();
    chain.invalid();
    chain.step();
  }
}

}  // namespace

Family program_laws() {
  return {
      {"program.each_step",
       "Any chain over several live tensors agrees with the reference after each step.", each_step},
      {"program.at_end", "Any chain agrees with the reference when it is read only at the end.",
       at_end},
      {"program.repeated", "A result does not depend on the calls that came before it.", repeated},
      {"program.refusals",
       "A chain goes on after a refused step as if it had not been asked.",
       refusals,
       {},
       Heft::light},
  };
}

}  // namespace tensorlaws::detail
