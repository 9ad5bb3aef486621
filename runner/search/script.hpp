#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "runner/model/forecaster.hpp"

namespace tensorlaws::detail {

/// Thrown when a law asks for a step that the subject may not be sent.
struct OutsideScope {
  std::string reason;
};

/// A tensor in a script.
struct Named {
  Slot slot;
  Ints dims;
};

/// A step that gives one value. There is none if the subject cannot read one cell.
struct Reading {
  std::optional<std::size_t> step;
};

/// How a law writes its program. Nothing runs: each call adds a step or a claim.
class Script {
 public:
  explicit Script(const Scope& scope) : scope_(scope), forecaster_(scope) {}

  template <class... Ops>
  bool has() const {
    return (scope_.operations[Op(Ops{}).index()] && ...);
  }

  /// Whether the subject may be sent a new tensor of that shape.
  bool can_make(const Ints& dims) const;
  bool is_valid(const Named& input, const Op& op) const {
    return dims_after(input, op).has_value();
  }

  Result<Ints> dims_after(const Named& input, const Op& op) const {
    return forecaster_.shapes().result({op, input.slot});
  }

  Named named(Slot slot) const { return {slot, forecaster_.shapes().dims(slot)}; }

  /// The tensor that was made last, if any was.
  std::optional<Named> newest() const;

  /// Valid requests. Where the subject lacks `filled`, `read` or flat access, they use what it has.
  Named from_values(const Ints& dims, Values values);
  Named filled(const Ints& dims, F32 fill);
  Named apply(const Named& input, Op op);
  Reading read(const Named& tensor, const Ints& at);
  Reading read_flat(const Named& tensor, Int index);
  Reading observe(const Named& tensor, std::uint32_t index);
  void write(const Named& tensor, const Ints& at, F32 value);
  void write_flat(const Named& tensor, Int index, F32 value);
  void assign(const Named& target, const Named& source);
  void inspect(const Named& tensor);
  /// Any valid read or write, exactly as given.
  Reading perform(const Named& tensor, Op op);

  /// Any request, valid or not. It is left out if the subject may not be sent it.
  struct Offer {
    bool sent = false;
    bool refused = false;
    std::optional<Named> made = {};
  };
  Offer offer(const Named& input, Op op);

  /// The last step succeeded, with a result of this shape.
  void claim_dims(const Ints& dims);
  void claim(Reading reading, std::optional<F32> value);
  void claim_same(Reading a, Reading b);
  void claim_cells(const Named& tensor, Values values);
  /// The same cells in the same order, whatever the shapes.
  void claim_same_cells(const Named& a, const Named& b);
  void claim_equal(const Named& a, const Named& b);

  /// The program, which ends by inspecting every tensor: a step leaves all the others as they were.
  Trial finish() &&;

  /// The program, with no look added.
  Program as_written() && { return std::move(program_); }

 private:
  /// Adds the step, or gives the objection to it.
  std::optional<std::string> add(Slot in, Op op);
  void require(Slot in, Op op);
  Named last_made() const;
  Expect& expect_of(std::size_t step);
  std::size_t last_step() const { return program_.steps.size() - 1; }

  const Scope& scope_;
  Forecaster forecaster_;
  Program program_;
  std::uint32_t slots_ = 0;
};

}  // namespace tensorlaws::detail
