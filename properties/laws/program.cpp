#include "properties/families.hpp"

namespace tensorlaws::detail::program_laws {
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
    const auto request = draw_.request(some_kind(draw_, kinds_), tensor.dims);
    if (!request) return;
    const Op op = with_inputs(s_, draw_, *request, tensor.dims,
                              [&](const Ints& dims) { return of_shape(dims); });
    if (const auto made = s_.offer(tensor, with_any_destination(s_, draw_, tensor, op)).made)
      live_.push_back(*made);
  }

  void near_miss() { send_near_miss(s_, draw_, some_tensor(), kinds_); }

  void invalid() {
    send_invalid(s_, draw_, some_tensor(),
                 ~ops<op::Inspect, op::Observe, op::Clone, op::Pointwise, op::Exchange>());
  }

  /// The newest tensor, and one other: a cached answer for either may go stale.
  void look() {
    s_.inspect(live_.back());
    s_.inspect(draw_.pick_from(live_));
  }

 private:
  Named some_tensor() { return draw_.one_in(3) ? draw_.pick_from(live_) : live_.back(); }

  Named of_shape(const Ints& dims) {
    std::vector<Named> fitting = live_;
    std::erase_if(fitting, [&](const Named& other) { return other.dims != dims; });
    if (fitting.size() > 1 && (fitting.size() > 4 || !draw_.one_in(3)))
      return draw_.pick_from(fitting);
    return *live_.insert(live_.begin(), operand(s_, draw_, dims));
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

/// One kind of call, made again and again with one thing changed: whatever a cache's key leaves
/// out.
class Repetition {
 public:
  Repetition(Script& s, Draw& draw, OpSet kinds)
      : s_(s), draw_(draw), kind_(some_kind(draw, kinds)) {
    new_input(draw.shape({.unit_axis = std::holds_alternative<op::Squeeze>(kind_)}));
  }

  void call(bool look) {
    const Named input = lineage_.back();
    if (!request_ || !s_.is_valid(input, *request_)) new_request();
    if (request_) output_ = s_.offer(input, *request_).made;
    if (look) s_.inspect(output_.value_or(input));
  }

  void change_one_thing() {
    const Ints dims = lineage_.back().dims;
    switch (draw_.index(10)) {
      case 0:
      case 1:
        return new_input(dims);
      case 2:
        return new_input(draw_.one_in(2) ? draw_.equal_count(dims) : draw_.lookalike(dims));
      case 3:
        return request_ && draw_.one_in(2) ? nudge_request() : new_request();
      case 4:
      case 5:
        return sibling_input();
      case 6:
        return new_input(permuted(dims, draw_.permutation(dims.size())));
      default:
        return write_to(output_ && draw_.one_in(4) ? *output_ : draw_.pick_from(lineage_));
    }
  }

 private:
  void new_input(const Ints& dims) {
    chain_ = draw_.one_in(4) ? ViewChain{dims} : draw_.view_chain(dims, Use::write);
    lineage_ = lineage(s_, draw_, chain_);
  }

  void sibling_input() {
    chain_ = draw_.sibling(chain_);
    lineage_.resize(1);
    for (const Op& op : chain_.ops) lineage_.push_back(s_.apply(lineage_.back(), op));
  }

  void new_request() {
    const Ints& dims = lineage_.back().dims;
    request_ = draw_.request(kind_, dims);
    if (request_) request_ = with_inputs(s_, draw_, *request_, dims);
  }

  /// An argument changes a little, if the request then stays valid.
  void nudge_request() {
    const Named& input = lineage_.back();
    Op other = nearly(draw_, *request_);
    for_each_field_of_type<Mask>(other, [&](const Field&, Mask& mask) {
      if (!mask.empty()) mask[draw_.position(std::ssize(mask))] ^= 1;
    });
    for_each_field_of_type<PickItems>(other, [&](const Field&, PickItems& items) {
      for (PickItem& one : items) {
        if (auto* mask = std::get_if<item::MaskTensor>(&one)) draw_.shuffle(mask->mask);
      }
    });
    for_each_field_of_type<bool>(other, [&](const Field&, bool& flag) { flag = draw_.one_in(2); });
    for_each_field_of_type<F32>(other, [&](const Field&, F32& value) { value = draw_.value(); });
    for_each_field_of_type<PadMode>(other, [&](const Field&, PadMode& mode) {
      if (draw_.one_in(2)) mode = static_cast<PadMode>(draw_.index(pad_mode_names.size()));
    });
    if (role_of(other) != Role::source && s_.is_valid(input, other)) request_ = other;
  }

  void write_to(const Named& tensor) {
    if (s_.has<op::Assign>() && draw_.one_in(3)) {
      s_.offer(tensor, op::Assign{dense(s_, draw_, tensor.dims).slot});
    } else if (const auto write = draw_.request(draw_.one_in(2) ? Op(op::Write{}) : op::WriteFlat{},
                                                tensor.dims)) {
      s_.offer(tensor, *write);
    }
  }

  Script& s_;
  Draw& draw_;
  Op kind_;
  ViewChain chain_;
  /// The input, last, and the tensors that it derives from.
  std::vector<Named> lineage_;
  std::optional<Op> request_;
  std::optional<Named> output_;
};

void repeat(Script& s, Draw& draw, OpSet kinds) {
  Repetition repetition(s, draw, kinds);
  const bool look = draw.one_in(2);
  repetition.call(look);
  for (Int calls = draw.repeats(6); calls > 0; --calls) {
    if (!draw.one_in(6)) repetition.change_one_thing();
    repetition.call(look);
  }
}

void repeated(Script& s, Draw& draw) { repeat(s, draw, ~OpSet()); }

/// The calls that move cells are the ones worth caching.
void repeated_copy(Script& s, Draw& draw) {
  repeat(s, draw, ops<op::Clone, op::Reshape, op::Permute, op::Assign>());
}

/// Tables of indices and offsets are worth caching too.
void repeated_move(Script& s, Draw& draw) { repeat(s, draw, move_operations()); }

void refusals(Script& s, Draw& draw) {
  Chain chain(s, draw);
  for (Int rounds = draw.repeats(3); rounds > 0; --rounds) {
    chain.step();
    chain.invalid();
    chain.step();
  }
}

}  // namespace

Family family() {
  return {
      {"program.each_step",
       "Any chain over several live tensors agrees with the reference after each step.", each_step},
      {"program.at_end", "Any chain agrees with the reference when it is read only at the end.",
       at_end},
      {"program.repeated", "A result does not depend on the calls that came before it.", repeated},
      {"program.repeated_copy", "A copy shows its input as it is now, whatever was copied before.",
       repeated_copy},
      {"program.repeated_move",
       "A gather, a join or a pad follows its own arguments, whatever came before.", repeated_move},
      {"program.refusals", "A chain goes on after a refused step as if it had not been asked.",
       refusals, refusing<>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::program_laws
