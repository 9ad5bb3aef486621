#include "generators/shrink/nearby_program.hpp"

#include <algorithm>

#include <tensorlaws/core/special_values.hpp>
#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"
#include "generators/draw/setups.hpp"
#include "generators/shrink/program_edit.hpp"

namespace tensorlaws::detail {
namespace {

/// Requests are drawn only for shapes of up to so many cells.
constexpr Int most_cells_to_draw_for = 1 << 16;

class Change {
 public:
  Change(const Program& program, std::size_t step, const Scope& scope, std::uint64_t seed)
      : scope_(scope),
        draw_(seed, scope, scramble(seed) % 2 == 0 ? 0 : 60),
        edit_(program, scope.profile.limits),
        setup_(program.setup),
        step_(step) {
    Indices sources;
    for (std::size_t k = 0; k < edit_.lines.size(); ++k) {
      const ProgramEdit::Line& line = edit_.lines[k];
      if (line.was_valid && role_of(line.step.op) == Role::source) sources.push_back(k);
      if (k <= step && role_of(line.step.op) == Role::layout) requests_.push_back(k);
    }
    if (!sources.empty()) source_ = draw_.one_in(2) ? sources.front() : draw_.pick_from(sources);
  }

  Program any() {
    if (scope_.compiles && requests_.size() > 1 && draw_.one_in(6)) {
      maker();
      return result();
    }
    using Way = void (Change::*)();
    const Way way =
        draw_.pick<Way>({&Change::extent, &Change::extent, &Change::extent, &Change::rank,
                         &Change::rank, &Change::shape, &Change::grouping, &Change::extreme,
                         &Change::integer, &Change::integer, &Change::integer, &Change::request,
                         &Change::request, &Change::values, &Change::layout, &Change::setup});
    (this->*(source_ ? way : &Change::integer))();
    return result();
  }

  Program operation() {
    std::vector<Op> others;
    for (const Op& blank : blank_ops()) {
      if (scope_.operations[blank.index()] && role_of(blank) == Role::layout)
        others.push_back(blank);
    }
    Step& step = edit_.lines[step_].step;
    if (others.empty() || role_of(step.op) == Role::source) return result();
    // The operand that matters may be any of them.
    Slots inputs;
    for_each_input(step, [&](Slot slot) { inputs.push_back(slot); });
    Program start;
    for (std::size_t k = 0; k < step_; ++k) start.steps.push_back(edit_.lines[k].step);
    const Slot made = new_slot();
    start.steps.push_back({op::Clone{}, draw_.pick_from(inputs), made});
    start.steps.push_back({op::Inspect{}, made});
    edit_ = ProgramEdit(start, scope_.profile.limits);
    redraw(step_, draw_.pick_from(others));
    return result();
  }

 private:
  using Indices = std::vector<std::size_t>;

  Program result() {
    Program program = edit_.refitted(draw_.index(2));
    program.setup = setup_;
    suit_values(program, scope_.profile);
    return program;
  }

  ProgramEdit::Line& source() { return edit_.lines[source_.value()]; }

  /// Mostly the step in question, and at times one that leads to it.
  std::size_t some_request() {
    return requests_.empty() || !draw_.one_in(3) ? step_ : draw_.pick_from(requests_);
  }

  void reshape_source(const Ints& dims) {
    Op& op = source().step.op;
    *requested_dims(op) = dims;
    auto* made = std::get_if<op::FromValues>(&op);
    auto* cells = made ? std::get_if<std::vector<F32>>(&made->values) : nullptr;
    if (!cells || cell_count(dims) > most_cells_to_draw_for) return;
    // A value that the failure needs must not be lost.
    while (std::ssize(*cells) < cell_count(dims))
      cells->emplace_back(static_cast<float>(cells->size() + 1));
  }

  Int beside(Int number) {
    const Int small = std::clamp<Int>(number, -(Int{1} << 61), Int{1} << 61);
    return draw_.pick({small - 1, small + 1, small / 2, 2 * small, -small, draw_.between(0, 4),
                       draw_.log_between(1, 80), small + draw_.between(-8, 8)});
  }

  void extent() {
    Ints dims = source().result_was;
    if (dims.empty()) return rank();
    Int& one = dims[draw_.index(dims.size())];
    one = std::abs(beside(one));
    reshape_source(dims);
  }

  void rank() {
    Ints dims = source().result_was;
    if (!dims.empty() && draw_.one_in(3))
      return edit_.drop_axis(source_.value(), draw_.between(0, std::ssize(dims) - 1));
    dims.insert(dims.begin() + draw_.between(0, std::ssize(dims)), draw_.between(1, 4));
    reshape_source(dims);
  }

  void shape() { reshape_source(draw_.shape()); }

  /// Tells a fault that needs many cells from one that needs a long axis.
  void grouping() {
    if (nonzero_product(source().result_was) <= most_cells_to_draw_for)
      reshape_source(draw_.equal_count(source().result_was));
  }

  /// An argument, or an extent of an empty tensor, at the edge of some integer type.
  void extreme() {
    if (Int* one = some_integer(); one && draw_.one_in(2)) {
      *one = draw_.one_in(2) ? draw_.extreme(*one < 0) : std::clamp<Int>(*one, -3, 3);
    }
    Ints dims = source().result_was;
    if (dims.empty() || draw_.one_in(2)) return;
    dims[draw_.index(dims.size())] = draw_.extreme(false);
    dims.push_back(0);
    reshape_source(dims);
  }

  Int* some_integer() {
    std::vector<Int*> integers;
    for_each_integer(edit_.lines[some_request()].step.op,
                     [&](const Field&, Int& one) { integers.push_back(&one); });
    return integers.empty() ? nullptr : draw_.pick_from(integers);
  }

  void integer() {
    if (Int* one = some_integer()) *one = beside(*one);
  }

  void request() {
    const std::size_t k = some_request();
    if (role_of(edit_.lines[k].step.op) != Role::source) redraw(k, Op(edit_.lines[k].step.op));
  }

  /// Tells a rewrite that needs one operation before it from one that takes any.
  void maker() {
    const std::size_t k = requests_[draw_.index(requests_.size() - 1)];
    const ProgramEdit::Line line = edit_.lines[k];
    if (!line.was_valid) return;
    const Step made = new_source(line.result_was);
    const Op keeps_the_shape = draw_.pick<Op>({op::Clone{}, op::Pointwise{}, op::Flip{}});
    splice(k, {made, {keeps_the_shape, made.out, line.step.out}});
  }

  void values() {
    const Ints dims = source().result_was;
    if (cell_count(dims) > most_cells_to_draw_for) return;
    source().step.op = draw_.one_in(4) ? Op(op::Filled{dims, draw_.value()})
                                       : op::FromValues{dims, draw_.values(dims)};
  }

  void layout() {
    const Step was = source().step;
    if (nonzero_product(source().result_was) > most_cells_to_draw_for) return;
    const ViewChain chain = draw_.view_chain(source().result_was, Use::write);
    std::vector<Step> steps{new_source(chain.parent)};
    for (const Op& view : chain.ops) steps.push_back({view, steps.back().out, new_slot()});
    steps.back().out = was.out;
    splice(source_.value(), steps);
  }

  void setup() {
    Setup other;
    choose_setup(Dice(draw_.bits()), scope_.setups, other);
    // Elements that a file lists mean nothing in another type.
    if (draw_.one_in(2)) setup_.encoding = other.encoding;
    if (!other.options.empty() && draw_.one_in(2)) {
      const std::size_t k = draw_.index(other.options.size());
      setup_.options.at(k) = other.options[k];
    }
    if (setup_.resize && draw_.one_in(2)) setup_.resize.reset();
    if (scope_.compiles && draw_.one_in(2)) source().step.constant = !source().step.constant;
  }

  void redraw(std::size_t k, const Op& blank) {
    const ProgramEdit::Line line = edit_.lines[k];
    if (nonzero_product(line.input_was) > most_cells_to_draw_for) return;
    Request request{blank};
    if (!line.was_valid) {
      request = draw_.near_miss(blank, line.input_was);
    } else if (const auto valid = draw_.request(blank, line.input_was)) {
      request = {*valid, draw_.other_inputs(*valid, line.input_was)};
    } else {
      return;
    }
    std::vector<Step> steps;
    for_each_other_input(request.op, [&](Slot& slot) {
      steps.push_back(new_source(request.others.at(steps.size())));
      slot = steps.back().out;
    });
    steps.push_back({request.op, line.step.in, line.step.out});
    splice(k, steps);
  }

  Slot new_slot() {
    std::size_t count = 0;
    for (const ProgramEdit::Line& line : edit_.lines)
      count = std::max(count, index_of(line.step.out) + 1);
    return Slot{static_cast<std::uint32_t>(count + slots_taken_++)};
  }

  Step new_source(const Ints& dims) {
    const Recipe cells{Recipe::Pattern::mixed, cell_count(dims),
                       static_cast<std::uint32_t>(draw_.index(1000))};
    return {op::FromValues{dims, cells}, {}, new_slot()};
  }

  /// Puts `steps` in the place of step `k`. Those after them remember how they stood.
  void splice(std::size_t k, const std::vector<Step>& steps) {
    Program start;
    for (std::size_t j = 0; j < k; ++j) start.steps.push_back(edit_.lines[j].step);
    start.steps.insert(start.steps.end(), steps.begin(), steps.end());
    ShapeWalker shapes(scope_.profile.limits);
    for (const Step& step : start.steps) {
      if (shapes.missing_input(step)) return;
      if (const auto dims = shapes.result(step)) shapes.add(step, *dims);
    }
    edit_.replace_start(k + 1, start);
  }

  const Scope& scope_;
  Draw draw_;
  ProgramEdit edit_;
  Setup setup_;
  std::size_t step_;
  std::optional<std::size_t> source_;
  Indices requests_;
  std::size_t slots_taken_ = 0;
};

}  // namespace

Program nearby_program(const Program& program, std::size_t step, const Scope& scope,
                       std::uint64_t seed) {
  return Change(program, step, scope, seed).any();
}

Program with_another_operation(const Program& program, std::size_t step, const Scope& scope,
                               std::uint64_t seed) {
  return Change(program, step, scope, seed).operation();
}

}  // namespace tensorlaws::detail
