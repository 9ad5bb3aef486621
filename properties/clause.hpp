#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"
#include "runner/search/script.hpp"

// What the files in laws/ are written with. Besides a law's own claims, every observation is
// compared with the reference, and every tensor is inspected at the end.
namespace tensorlaws::detail {

/// What a law is about. It is skipped for a subject that lacks any of it.
struct Needs {
  Needs(OpSet all = {}) : operations(all) {}

  OpSet operations;
  bool invalid_requests = false;
  bool views = false;
  bool destinations = false;
};

/// Any operation that can make a view.
Needs some_view();

/// Any operation that takes a destination.
Needs some_destination();
OpSet destination_kinds(const Scope& scope);

/// Those operations, and a profile that allows invalid requests.
template <class... Ops>
Needs refusing() {
  Needs needs(ops<Ops...>());
  needs.invalid_requests = true;
  return needs;
}

/// One law on tensors.
struct Clause {
  std::string_view name;
  std::string_view statement;
  /// Draws parameters, and writes the program for them.
  std::function<void(Script&, Draw&)> write;
  Needs needs = {};
  SizeMix sizes = SizeMix::normal;
  bool is_for_compilers = false;
};

using Family = std::vector<Clause>;

/// A fresh tensor, with a different value in nearly every cell.
Named dense(Script& s, Draw& draw, const Ints& dims);

/// The tensors along `chain`, from the parent on.
std::vector<Named> lineage(Script& s, Draw& draw, const ViewChain& chain);

/// The tensor that `chain` leads to.
Named follow(Script& s, Draw& draw, const ViewChain& chain);

/// A tensor of shape `dims`. For a subject with views, it is often one.
Named operand(Script& s, Draw& draw, const Ints& dims, Use use = Use::read);

/// A tensor of shape `dims` that shares cells with `whole`, where strides can express that. If
/// `whole` is too small, it throws `OutsideScope`.
Named part_of(Script& s, Draw& draw, const Named& whole, const Ints& dims);

/// Reads a few cells of `result`, and at times copies it. A library with views moves no cell until
/// then, so this is what reaches its kernels.
void put_to_use(Script& s, Draw& draw, const Named& result);

/// Makes a tensor of a shape, or gives one that is there.
using Supply = std::function<Named(const Ints&)>;

/// Makes the inputs of a call. Each has a history of its own, or all are dense, or all share one
/// layout, or all are windows on one parent. At times one tensor comes twice.
class Inputs {
 public:
  Inputs(Script& s, Draw& draw);

  Named operator()(const Ints& dims);
  const std::vector<Named>& made() const { return made_; }

 private:
  /// A window that starts with an earlier one, or where it ends, or anywhere. Its strides may
  /// differ. There is none if the parent is too small.
  std::optional<Named> relative(const Ints& dims);

  Script& s_;
  Draw& draw_;
  bool repeats_;
  bool related_ = false;
  std::optional<Named> parent_;
  /// For each axis of the parent, where windows have started and ended.
  std::vector<Ints> borders_;
  bool dense_ = false;
  std::optional<Draw> layout_;
  std::vector<Named> made_;
};

/// `op`, with its other inputs filled in: tensors that fit it on an input of shape `dims`. They
/// come from `supply`, or else are new operands.
Op with_inputs(Script& s, Draw& draw, Op op, const Ints& dims, const Supply& supply = {});

/// `op`, at times with a new operand as its destination, if the subject takes one for it.
Op with_any_destination(Script& s, Draw& draw, const Named& input, Op op);

/// `op`, with one integer a little off, two exchanged, or its window moved. It may no longer be
/// valid.
Op nearly(Draw& draw, Op op);

/// A blank of one of `kinds` that the subject has. Throws `OutsideScope` if it has none.
const Op& some_kind(Draw& draw, OpSet kinds);

/// The operations of one role.
OpSet of_role(Role role);

/// A valid request for a tensor of shape `dims`. Throws `OutsideScope` if there is none.
Op valid(Draw& draw, const Op& blank, const Ints& dims);

template <class One>
One valid(Draw& draw, const Ints& dims) {
  return std::get<One>(valid(draw, One{}, dims));
}

/// As `valid`, with its other inputs filled in.
template <class One>
One valid_on(Script& s, Draw& draw, const Named& input) {
  return std::get<One>(with_inputs(s, draw, valid<One>(draw, input.dims), input.dims));
}

/// The body of most `cells` laws: a few valid requests like `blank`, on inputs with a history.
std::function<void(Script&, Draw&)> cells_of(const Op& blank, ShapeNeeds needs = {});

/// Sends `tensor` a nearly valid request of one of `kinds`, and says whether it is to be refused.
bool send_near_miss(Script& s, Draw& draw, const Named& tensor, OpSet kinds);

/// Sends near misses until one is to be refused. Throws `OutsideScope` if none can be sent.
void send_invalid(Script& s, Draw& draw, const Named& tensor, OpSet kinds);

/// The body of most `refusals` laws: an operand, and invalid requests of `kinds`.
std::function<void(Script&, Draw&)> refusals_of(OpSet kinds);

}  // namespace tensorlaws::detail
