#include "generators/shrink/smaller_programs.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <rapidcheck/seq/Create.h>
#include <rapidcheck/seq/Transform.h>

#include <tensorlaws/core/special_values.hpp>
#include <tensorlaws/reference/steps.hpp>

#include "generators/shrink/plainer_requests.hpp"
#include "generators/shrink/program_edit.hpp"
#include "generators/shrink/smaller.hpp"
#include "generators/shrink/weight.hpp"

namespace tensorlaws::detail {
namespace {

/// Makes each number that follows the extent `from` follow `to` instead: the extent itself, a
/// position just past either end, and either of those plus a wrap.
void rename_extent(ProgramEdit& edit, Int from, Int to) {
  for (ProgramEdit::Line& line : edit.lines) {
    for_each_field_of_type<std::uint32_t>(line.step.op, [&](const Field&, std::uint32_t& index) {
      if (index >= from) index -= static_cast<std::uint32_t>(from - to);
    });
    for_each_integer(line.step.op, [&](const Field& field, Int& integer) {
      const Quantity quantity = quantity_of(field);
      if (quantity == Quantity::axis || quantity == Quantity::step) return;
      const bool is_extent = quantity == Quantity::extent;
      if (integer == from ||
          (!is_extent && ((integer > 0 && integer - 1 == from) || integer == from - 1))) {
        integer -= from - to;
      } else if (!is_extent && (integer == -from || integer == -from - 1)) {
        integer += from - to;
      } else if (integer > from && (integer - from) % 256 == 0 && !line.was_valid) {
        integer -= from - to;
      }
    });
  }
}

/// Moves each huge position or step to the end of its range, where fewer cells overflow with it.
void exaggerate(ProgramEdit& edit) {
  using Range = std::numeric_limits<Int>;
  for (ProgramEdit::Line& line : edit.lines) {
    for_each_integer(line.step.op, [](const Field& field, Int& integer) {
      if (quantity_of(field) == Quantity::extent) return;
      if (integer > Int{1} << 32) integer = Range::max();
      if (integer < -(Int{1} << 32)) integer = Range::min();
    });
  }
}

/// Takes `less` off `axis` of each source of that rank, which keeps the differences between them.
void shorten_sources(ProgramEdit& edit, std::size_t rank, std::size_t axis, Int less) {
  for (ProgramEdit::Line& line : edit.lines) {
    if (!line.was_valid || role_of(line.step.op) != Role::source) continue;
    Ints& dims = *requested_dims(line.step.op);
    if (dims.size() == rank && dims[axis] > less) dims[axis] -= less;
  }
}

void make_cells_distinct(ProgramEdit& edit) {
  std::uint32_t seed = 0;
  for (auto& [step, was_valid, input, dims, listed] : edit.lines) {
    if (!was_valid || role_of(step.op) != Role::source) continue;
    step.op = op::FromValues{dims, Recipe{Recipe::Pattern::counting, cell_count(dims), seed}};
    seed += 100;
  }
}

/// `resize` for a program in which the extent that it names may have shrunk.
Resize followed(Resize resize, const ProgramEdit& before, const ProgramEdit& after) {
  for (const ProgramEdit::Line& line : after.lines) {
    const auto old = std::ranges::find_if(before.lines, [&](const ProgramEdit::Line& one) {
      return makes_tensor(one.step.op) && one.step.out == line.step.out;
    });
    if (role_of(line.step.op) != Role::source || line.step.constant || old == before.lines.end())
      continue;
    const Ints& was = old->result_was;
    const Ints& dims = *requested_dims(line.step.op);
    for (Int k = 0; k < std::ssize(was); ++k) {
      if (was[k] != resize.extent || resize.axis.value_or(k) != k) continue;
      // An axis that has gone before it moves it up.
      const Int lost = std::ssize(was) - std::ssize(dims);
      const Int axis = k >= std::ssize(dims) || (lost > 0 && dims[k] != was[k]) ? k - lost : k;
      if (axis < 0 || axis >= std::ssize(dims)) continue;
      const Int other = std::max<Int>(dims[axis] + resize.was - resize.extent, 1);
      return {dims[axis], other == dims[axis] ? other + 1 : other,
              resize.axis ? std::optional(axis) : std::nullopt};
    }
  }
  return resize;
}

class Moves {
 public:
  Moves(const Program& program, const Profile& profile)
      : profile_(profile),
        setup_(program.setup),
        base_(program, profile.limits),
        weight_(weight_of(base_)) {}

  /// The next few programs, boldest first, and none when all have been given. Where lists are long,
  /// making them all at once would take minutes and gigabytes.
  std::vector<Program> next_page() {
    while (programs_.empty() && (page_start_ == 0 || page_start_ < moves_)) {
      moves_ = 0;
      each_move();
      page_start_ += page_size();
    }
    return std::exchange(programs_, {});
  }

 private:
  /// Pages start small, since the first candidate that still fails makes the rest needless.
  std::size_t page_size() const {
    return std::max<std::size_t>(std::min((1 << 19) / (weight_.integers + 1), 16 + page_start_ / 4),
                                 1);
  }

  void each_move() {
    const std::size_t count = base_.lines.size();
    for (std::size_t keep = 1; keep < count; keep *= 2) only_the_last_looks(keep);
    for (std::size_t k = 0; k + 2 < count; ++k) look_after(k);
    for (std::size_t k = count; k-- > 0;) fewer_steps(k);
    for (std::size_t k = 0; k < count; ++k) fewer_cells(k);
    for (std::size_t k = 0; k < count; ++k) plainer_arguments(k);
  }

  /// Offers the program as `change` leaves it, in up to `ways` repairs.
  void offer(auto&& change, std::size_t ways = 1) {
    const std::size_t move = moves_++;
    if (move < page_start_ || move >= page_start_ + page_size()) return;
    ProgramEdit edit = base_;
    change(edit);
    for (std::size_t way = 0; way < ways; ++way) {
      Program program = edit.refitted(way);
      program.setup = setup_;
      if (setup_.resize) program.setup.resize = followed(*setup_.resize, base_, edit);
      suit_values(program, profile_);
      if (!program.steps.empty() && weight_of(ProgramEdit(program, profile_.limits)) < weight_) {
        programs_.push_back(std::move(program));
      }
    }
  }

  void only_the_last_looks(std::size_t keep) {
    offer([&](ProgramEdit& edit) {
      const auto last = edit.lines.end() - static_cast<std::ptrdiff_t>(keep);
      edit.lines.erase(std::remove_if(edit.lines.begin(), last,
                                      [](const ProgramEdit::Line& line) {
                                        return role_of(line.step.op) == Role::look;
                                      }),
                       last);
    });
  }

  /// The fault may have struck well before the step that shows it.
  void look_after(std::size_t k) {
    const ProgramEdit::Line& line = base_.lines[k];
    if (!line.was_valid || role_of(line.step.op) == Role::look) return;
    offer([&](ProgramEdit& edit) {
      edit.lines.resize(k + 1);
      edit.lines.push_back({{op::Inspect{}, shown_by(line.step)}});
    });
  }

  void fewer_steps(std::size_t k) {
    const ProgramEdit::Line& line = base_.lines[k];
    const auto erase = [&](ProgramEdit& edit) { edit.lines.erase(edit.lines.begin() + k); };
    offer(erase);
    // A write that only made one cell unlike the rest is not needed once they all differ.
    if (role_of(line.step.op) == Role::change) {
      offer([&](ProgramEdit& edit) {
        erase(edit);
        make_cells_distinct(edit);
      });
    }
    if (line.was_valid && role_of(line.step.op) == Role::change && !names_one_cell(line.step.op))
      one_write(k);
    if (!line.was_valid || !makes_tensor(line.step.op)) return;

    const Ints& dims = line.result_was;
    for (std::size_t j = 0; j < k; ++j) {
      const ProgramEdit::Line& twin = base_.lines[j];
      if (!twin.was_valid || !makes_tensor(twin.step.op)) continue;
      const bool is_input = role_of(line.step.op) == Role::layout && twin.step.out == line.step.in;
      if (is_input || twin.result_was == dims) {
        offer([&](ProgramEdit& edit) { edit.bypass(k, twin.step.out); }, 2);
      }
    }
    if (role_of(line.step.op) == Role::source) return;
    for (const auto pattern : {Recipe::Pattern::counting, Recipe::Pattern::mixed}) {
      offer([&](ProgramEdit& edit) {
        const auto seed = static_cast<std::uint32_t>(100 * k);
        edit.lines[k].step.op = op::FromValues{dims, Recipe{pattern, cell_count(dims), seed}};
        edit.drop_unused();
      });
    }
    plainer_views(k);
    bypass_in_pairs(k);
  }

  /// A change of many cells that matters only as a change needs no source.
  void one_write(std::size_t k) {
    const Ints first(base_.lines[k].input_was.size(), 0);
    offer([&](ProgramEdit& edit) {
      edit.lines[k].step.op = op::Write{first, 0.f};
      edit.drop_unused();
    });
  }

  /// Two operands that must stay alike lose a view each.
  void bypass_in_pairs(std::size_t k) {
    const ProgramEdit::Line& line = base_.lines[k];
    for (std::size_t j = 0; j < k; ++j) {
      const ProgramEdit::Line& twin = base_.lines[j];
      if (!twin.was_valid || role_of(twin.step.op) != Role::layout ||
          twin.input_was != line.input_was || twin.result_was != line.result_was)
        continue;
      offer(
          [&](ProgramEdit& edit) {
            edit.bypass(k, line.step.in);
            edit.bypass(j, twin.step.in);
          },
          2);
    }
  }

  /// One view in place of the chain that leads to step `k`: a fault that needs a strided or an
  /// offset operand seldom cares how it came to be so.
  void plainer_views(std::size_t k) {
    const ProgramEdit::Line& line = base_.lines[k];
    const auto maker = std::ranges::find_if(base_.lines, [&](const ProgramEdit::Line& other) {
      return makes_tensor(other.step.op) && other.step.out == line.step.in;
    });
    const Ints& dims = line.result_was;
    if (role_of(maker->step.op) == Role::source || nonzero_product(dims) > 1 << 24) return;
    const auto view_of = [&](const Ints& parent, const Op& view) {
      offer([&](ProgramEdit& edit) {
        edit.lines[maker - base_.lines.begin()].step.op =
            op::FromValues{parent, Recipe{Recipe::Pattern::mixed, cell_count(parent), 1}};
        edit.lines[k].step.op = view;
        edit.drop_unused();
      });
    };
    for (Int axis = 0; axis < std::ssize(dims); ++axis) {
      Ints parent = dims;
      ++parent[axis];
      view_of(parent, op::Slice{axis, 1});
      for (const Int step : {2, 3}) {
        parent[axis] = std::max<Int>((dims[axis] - 1) * step + 1, 0);
        view_of(parent, op::Slice{axis, {}, {}, step});
      }
      view_of(dims, op::Flip{axis});
      if (axis == 0) continue;
      parent = dims;
      std::swap(parent[axis - 1], parent[axis]);
      view_of(parent, op::Transpose{{axis - 1, axis}});
    }
  }

  void fewer_cells(std::size_t k) {
    const ProgramEdit::Line& line = base_.lines[k];
    const Ints* asked = requested_dims(line.step.op);
    if (!asked || !line.was_valid) return;
    const Ints& dims = line.result_was;
    const auto with_dims = [&](const Ints& smaller, std::size_t ways) {
      offer([&](ProgramEdit& edit) { *requested_dims(edit.lines[k].step.op) = smaller; }, ways);
    };
    // A large case is slow to run, and a few percent fewer cells are no easier to read.
    const bool large = cell_count(dims) > 2'000;
    const bool free_count = !std::holds_alternative<op::Reshape>(line.step.op);
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      if (free_count || dims[axis] == 1) {
        offer([&](ProgramEdit& edit) { edit.drop_axis(k, static_cast<Int>(axis)); }, 2);
      }
    }
    for (std::size_t axis = 0; free_count && axis < dims.size(); ++axis) {
      for (const Int extent : smaller_numbers(dims[axis], large ? dims[axis] / 8 + 1 : 1)) {
        Ints smaller = dims;
        smaller[axis] = extent;
        with_dims(smaller, large ? 2 : 3);
        offer([&](ProgramEdit& edit) { rename_extent(edit, dims[axis], extent); });
        offer([&](ProgramEdit& edit) {
          shorten_sources(edit, dims.size(), axis, dims[axis] - extent);
        });
        offer([&](ProgramEdit& edit) {
          *requested_dims(edit.lines[k].step.op) = smaller;
          exaggerate(edit);
        });
      }
    }
    for (const Ints& grouping : smaller_groupings(dims)) with_dims(grouping, 1);
    with_dims(dims, 1);
    if (free_count && !large) fewer_cells_at_once(k);
  }

  /// A fault may need one extent to grow as another shrinks, which no single move does.
  void fewer_cells_at_once(std::size_t k) {
    const Ints& dims = base_.lines[k].result_was;
    if (dims.size() > 4 || cell_count(dims) <= 2) return;
    std::vector<Ints> shapes{{}};
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      std::vector<Ints> longer;
      for (const Ints& shape : shapes) {
        for (const Int extent : {1, 2, 3}) longer.emplace_back(shape).push_back(extent);
      }
      shapes = std::move(longer);
    }
    std::erase_if(shapes, [](const Ints& shape) { return cell_count(shape) > 8; });
    for (const Ints& shape : shapes) {
      offer([&](ProgramEdit& edit) { *requested_dims(edit.lines[k].step.op) = shape; }, 2);
    }
  }

  void plainer_arguments(std::size_t k) {
    const ProgramEdit::Line& line = base_.lines[k];
    for_each_plainer_request(line, k, [&](const std::function<Op()>& make) {
      offer([&](ProgramEdit& edit) { edit.lines[k].step.op = make(); });
    });
    // The first input of a join gives its place to the second.
    for_each_field_of_type<Slots>(line.step.op, [&](const Field&, const Slots& others) {
      if (others.empty()) return;
      offer([&](ProgramEdit& edit) {
        Step& step = edit.lines[k].step;
        step.in = others.front();
        for_each_field_of_type<Slots>(step.op,
                                      [](const Field&, Slots& rest) { rest.erase(rest.begin()); });
      });
    });
  }

  const Profile& profile_;
  Setup setup_;
  ProgramEdit base_;
  Weight weight_;
  std::vector<Program> programs_;
  std::size_t moves_ = 0;
  std::size_t page_start_ = 0;
};

/// `program` in `f32`, with each earlier value of each option, with one shape or one call, and with
/// an input in the place of each constant.
std::vector<Program> plainer_setups(const Program& program, const Scope& scope) {
  std::vector<Program> programs;
  const Setups& setups = scope.setups;
  const auto unclaimed = [&]() -> Program& {
    Program& copy = programs.emplace_back(Program{.steps = program.steps, .setup = program.setup});
    for (Step& step : copy.steps) step.expect.reset();
    return copy;
  };
  if (program.setup.dtype() != Dtype::f32 && std::ranges::count(setups.dtypes, Dtype::f32) > 0) {
    unclaimed().setup.encoding = {};
    suit_values(programs.back(), scope.profile);
  }
  for (std::size_t k = 0; k < setups.options.size(); ++k) {
    for (const Choice& choice : setups.options[k].choices) {
      if (choice.value == program.setup.options.at(k).value) break;
      unclaimed().setup.options[k] = choice;
    }
  }
  if (const auto& resize = program.setup.resize) {
    unclaimed().setup.resize.reset();
    const Int step = resize->was < resize->extent ? -1 : 1;
    if (resize->was - step != resize->extent && resize->was != resize->extent)
      unclaimed().setup.resize = Resize{resize->extent, resize->extent + step, resize->axis};
  } else if (program.setup.calls > 1) {
    unclaimed().setup.calls = 1;
  }
  for (std::size_t k = 0; k < program.steps.size(); ++k) {
    if (program.steps[k].constant) unclaimed().steps[k].constant = false;
  }
  return programs;
}

/// The pages of `Moves`, one program at a time.
class Pages {
 public:
  Pages(const Program& program, const Profile& profile) : moves_(program, profile) {}

  rc::Maybe<Program> operator()() {
    if (next_ == page_.size()) {
      page_ = moves_.next_page();
      next_ = 0;
    }
    if (page_.empty()) return rc::Nothing;
    return std::move(page_[next_++]);
  }

 private:
  Moves moves_;
  std::vector<Program> page_;
  std::size_t next_ = 0;
};

}  // namespace

rc::Seq<Program> smaller_programs(const Program& program, const Scope& scope) {
  return rc::seq::concat(rc::seq::fromContainer(plainer_setups(program, scope)),
                         rc::makeSeq<Pages>(program, scope.profile));
}

}  // namespace tensorlaws::detail
