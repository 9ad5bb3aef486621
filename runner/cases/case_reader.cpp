#include <algorithm>
#include <cstring>
#include <fstream>
#include <iostream>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tensorlaws/reference/steps.hpp>

#include "runner/cases/argument_reader.hpp"
#include "runner/cases/case_file.hpp"
#include "runner/cases/json_stream.hpp"
#include "runner/cases/kernel_json.hpp"
#include "runner/cases/profile_json.hpp"
#include "runner/cases/setup_json.hpp"
#include "runner/model/huge.hpp"
#include "runner/support/settings.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t most_steps = 100'000;
constexpr Int most_json_values = 6'000'000;
/// All the steps of a case may make or read this many times the cells of one tensor.
constexpr Int tensors_per_case = 8;
/// Any case may be repeated so often. Past that, its runs share the cells of `repeated_cases`.
constexpr Int free_repeats = 100;
constexpr Int repeated_cases = 8;
/// A step costs as much as moving so many cells.
constexpr Int cells_per_step = 32;

/// A budget of `cells` is for f32. A wider type gets the same bytes.
Int budget_for(Dtype dtype, Int cells) {
  return std::max(cells * 4 / std::max<Int>(width_of(dtype), 4),
                  std::min(cells, cells_of_any_type));
}

int to_refusal(const Json& json) {
  if (json == true) return Expect::any_code;
  if (!json.is_number()) throw BadValue(excerpt(json) + " is not a code, or true for any");
  return static_cast<int>(to_integer(json, 1, std::numeric_limits<int>::max()));
}

Expect to_expect(const Json& json, const Op& op, Int max_cells, Encoding& encoding) {
  Expect expect;
  Fields fields(json);
  if (gives_value(op)) {
    fields.optional("value", [&](const Json& j) {
      expect.value.emplace(j.is_null() ? std::nullopt : std::optional(to_value(j, encoding)));
    });
  } else {
    fields.optional("dims", [&](const Json& j) { expect.dims = to_integers(j); });
    fields.optional("values",
                    [&](const Json& j) { expect.values = to_values(j, max_cells, encoding); });
  }
  fields.optional("refused", [&](const Json& j) { expect.refused = to_refusal(j); });
  fields.finish();
  if (expect.refused && json.size() > 1) throw BadValue("a refused step gives nothing else");
  return expect;
}

Op blank_named(const Json& json) {
  for (const Op& op : blank_ops()) {
    if (name_of(op) == to_text(json)) return op;
  }
  throw BadValue("unknown op " + excerpt(json));
}

/// Reads the steps of one case, and checks each against those before it.
class StepReader {
 public:
  StepReader(Case& one, Int max_cells)
      : program_(one.program),
        scope_{.profile = one.profile, .max_cells = budget_for(program_.setup.dtype(), max_cells)},
        most_spent_(tensors_per_case *
                    budget_for(program_.setup.dtype(), std::max(max_cells, replayed_cells))),
        repeats_(one.failure ? one.failure->repeats : 1) {}

  void read(const Json& json) {
    Step step = parse(json);
    if (const auto missing = forecaster_.shapes().missing_input(step)) {
      throw BadValue(
          fmt::format("no step has made the tensor {}", in_quotes(name_of(program_, *missing))));
    }
    const bool is_huge = program_.setup.is_huge;
    if (const char* objection = is_huge ? objection_to_huge(step, forecaster_.shapes()) : nullptr)
      throw BadValue(objection);
    Forecast forecast = forecaster_.forecast(step);
    if (is_huge && cell_count(forecast.dims) > most_huge_cells) {
      throw BadValue(fmt::format("the shape [{}] is past the limit of 2^36 cells for a huge case",
                                 fmt::join(forecast.dims, ", ")));
    }
    if (!is_huge) spend(step, forecast);
    forecaster_.add(step, forecast);
    check_total();
    program_.steps.push_back(std::move(step));
  }

 private:
  Slot slot_named(const Json& json) {
    const auto [entry, added] = slots_.emplace(to_text(json), static_cast<Slot>(slots_.size()));
    if (added) program_.names.push_back(entry->first);
    return entry->second;
  }

  void read_argument(const Json& json, const Field& field, auto& argument) {
    const std::size_t longest = std::max<std::size_t>(scope_.max_cells, longest_list);
    Overloaded{
        [&](Int& integer) { integer = to_integer(json); },
        [&](std::optional<Int>& bound) {
          if (!json.is_null()) bound = to_integer(json);
        },
        [&](std::uint32_t& index) {
          index = static_cast<std::uint32_t>(to_integer(json, 0, u32_max));
        },
        [&](Ints& integers) {
          integers = to_integers(json, is_long(field) ? longest : longest_list);
        },
        [&](AxisPair& axes) {
          const Ints both = to_integers(json);
          if (both.size() != 2) throw BadValue("a transpose takes two axes");
          axes = {both[0], both[1]};
        },
        [&](F32& value) { value = to_value(json, program_.setup.encoding); },
        [&](Values& values) {
          values = to_values(json, program_.setup.is_huge ? most_huge_cells : scope_.max_cells,
                             program_.setup.encoding);
        },
        [&](Slot& slot) { slot = slot_named(json); },
        [&](Slots& slots) {
          for (const Json& name : to_array(json, most_steps)) slots.push_back(slot_named(name));
        },
        [&](Mask& mask) { mask = to_mask(json, longest); },
        [&](Subscript& items) { items = to_subscript(json, longest); },
        [&](PickItems& items) { items = to_pick_items(json, longest); },
        [&](bool& flag) { flag = to_flag(json); },
        [&](PadMode& mode) { mode = to_pad_mode(json); },
        [&](Piece& piece) { piece = static_cast<Piece>(to_integer(json, 0, u32_max)); },
    }(argument);
  }

  Step parse(const Json& json) {
    Step step;
    Fields fields(json);
    if (!fields.optional("op", [&](const Json& j) { step.op = blank_named(j); })) {
      throw BadValue("the field \"op\" is missing");
    }
    if (role_of(step.op) != Role::source) {
      fields.required("in", [&](const Json& j) { step.in = slot_named(j); });
    }
    if (role_of(step.op) == Role::source)
      fields.optional("constant", [&](const Json& j) { step.constant = to_flag(j); });
    if (makes_tensor(step.op)) {
      fields.required("out", [&](const Json& j) { step.out = slot_named(j); });
    }
    for_each_field(step.op, [&](const Field& field, auto& argument) {
      const auto read_it = [&](const Json& j) { read_argument(j, field, argument); };
      if (field.optional) {
        fields.optional(field.name, read_it);
      } else {
        fields.required(field.name, read_it);
      }
    });
    if (can_take_a_destination(step.op))
      fields.optional("into", [&](const Json& j) { step.op.into = slot_named(j); });
    fields.optional("expect", [&](const Json& j) {
      step.expect = to_expect(j, step.op, scope_.max_cells, program_.setup.encoding);
    });
    fields.finish();
    if (const auto* split = std::get_if<op::Split>(&step.op);
        split && !split->sizes.empty() &&
        static_cast<std::size_t>(split->piece) >= split->sizes.size()) {
      throw BadValue(fmt::format("there is no piece {}: \"sizes\" has {}",
                                 static_cast<std::size_t>(split->piece), split->sizes.size()));
    }
    return step;
  }

  void spend(const Step& step, const Forecast& forecast) {
    const Int cells = forecast.refusal ? 0 : cell_count(forecast.dims);
    if (cells > scope_.max_cells) {
      throw BadValue(fmt::format("the shape [{}] is past the cell budget of {} (see --max-cells)",
                                 fmt::join(forecast.dims, ", "), scope_.max_cells));
    }
    for_each_field_of_type<Values>(step.op, [&](const Field&, const Values& values) {
      if (forecast.refusal) spent_ += count_of(values);
    });
    // The reference numbers the cells of a step's inputs, unless the step before it had the same.
    std::vector<Ints> inputs = forecaster_.shapes().inputs(step);
    // To find two cells that go to one place, it walks as many as the target has, at most.
    if (forecast.refusal == Error::duplicate_index)
      spent_ += cell_count(pick_items_of(step.op) ? inputs.front() : inputs.back());
    if (!inputs.empty() && inputs != last_inputs_) {
      for (const Ints& dims : inputs) spent_ += cell_count(dims) / tensors_per_case;
      last_inputs_ = std::move(inputs);
    }
    if (moves_every_cell(step)) spent_ += cells;
  }

  void check_total() const {
    // Each step that may alias doubles the reference's work. A generated case never pays for that.
    const std::size_t doublings =
        std::clamp(forecaster_.undecided(), generated_undecided_limit, replayed_undecided_limit) -
        generated_undecided_limit;
    if (spent_ > most_spent_ >> doublings) {
      throw BadValue(
          fmt::format("the steps so far make or read more than the limit of {} cells "
                      "(see --max-cells)",
                      most_spent_ >> doublings));
    }
    const Int one_run = spent_ + cells_per_step * std::ssize(program_.steps);
    const Int most = repeated_cases * tensors_per_case * std::max(scope_.max_cells, replayed_cells);
    if (repeats_ > free_repeats && one_run > most / repeats_) {
      throw BadValue(
          fmt::format("{} repeats of the steps so far make or read more than the limit of {} cells "
                      "(see --max-cells)",
                      repeats_, most));
    }
  }

  Program& program_;
  Scope scope_;
  Int most_spent_;
  Int repeats_;
  Forecaster forecaster_{scope_};
  std::map<std::string, Slot> slots_;
  std::vector<Ints> last_inputs_;
  Int spent_ = 0;
};

void check_format(const Json& json) {
  const std::string& format = to_text(json);
  if (format == case_format) return;
  const bool ours = format.starts_with("tensorlaws/") && format != "tensorlaws/0";
  throw BadValue(fmt::format("{} is {} format; this version reads \"{}\"", excerpt(json),
                             ours ? "a newer" : "an unknown", case_format));
}

/// Text for people, where null is none.
std::string to_note(const Json& json) { return json.is_null() ? "" : to_text(json); }

std::set<std::string> to_texts(const Json& json) {
  std::set<std::string> texts;
  for (const Json& text : to_array(json, longest_list)) texts.insert(to_text(text));
  return texts;
}

SavedFailure to_saved_failure(const Json& json) {
  SavedFailure saved;
  Fields fields(json);
  fields.required("kinds", [&](const Json& kinds) {
    for (const Json& kind : to_array(kinds, longest_list)) {
      saved.kinds.push_back(static_cast<FailureKind>(place_among(kind_names, kind)));
    }
  });
  fields.optional("op", [&](const Json& j) { saved.op = blank_named(j).index(); });
  fields.optional("traits", [&](const Json& j) { saved.traits = to_texts(j); });
  fields.optional("gave", [&](const Json& j) { saved.gave = to_texts(j); });
  fields.optional("breaks", [&](const Json& j) { saved.breaks = to_texts(j); });
  fields.optional("repeats",
                  [&](const Json& j) { saved.repeats = to_integer(j, 1, most_repeats); });
  fields.optional("says", [&](const Json& j) { saved.says = to_text(j); });
  fields.optional("summary", [&](const Json& j) { saved.summary = to_note(j); });
  fields.finish();
  return saved;
}

Resize to_resize(const Json& json) {
  Resize resize;
  Fields fields(json);
  fields.required("extent", [&](const Json& j) { resize.extent = to_integer(j, 0); });
  fields.required("was", [&](const Json& j) { resize.was = to_integer(j, 0); });
  fields.optional("axis", [&](const Json& j) { resize.axis = to_integer(j, 0); });
  fields.finish();
  return resize;
}

void read_setup(Fields& fields, Setup& setup) {
  fields.optional("dtype", [&](const Json& j) { setup.encoding = Encoding(to_dtype(j)); });
  fields.optional("options", [&](const Json& j) { setup.options = to_choices(j); });
  fields.optional("calls",
                  [&](const Json& j) { setup.calls = static_cast<int>(to_integer(j, 1, 2)); });
  fields.optional("resize", [&](const Json& j) {
    if (setup.calls < 2) throw BadValue("only a case with two \"calls\" has that");
    setup.resize = to_resize(j);
  });
}

void check_steps(const Json& json, std::size_t most) {
  if (to_array(json, most).empty()) throw BadValue("a case needs at least one step");
}

Program to_worked(const Json& json, const Profile& profile) {
  Case one{.program = {}, .profile = profile};
  Fields fields(json);
  read_setup(fields, one.program.setup);
  fields.required("steps", [&](const Json& steps) {
    StepReader reader(one, most_worked_cells);
    check_steps(steps, most_worked);
    for (const Json& step : steps) reader.read(step);
  });
  fields.finish();
  return one.program;
}

/// Everything but the steps.
Case to_heading(const Json& json) {
  Case one;
  Fields fields(json);
  // The format comes first: a newer one may well have fields that this version does not know.
  fields.required("format", check_format);
  fields.optional("title", [&](const Json& j) { one.title = to_note(j); });
  fields.optional("law", [&](const Json& j) { one.law = to_note(j); });
  fields.optional("subject", [&](const Json& j) { one.subject = to_note(j); });
  fields.optional("device", [&](const Json& j) { one.device = to_note(j); });
  fields.optional("failure", [&](const Json& j) { one.failure = to_saved_failure(j); });
  fields.optional("profile", [&](const Json& j) { one.profile = profile_from_json(j); });
  read_setup(fields, one.program.setup);
  fields.optional("huge", [&](const Json& j) {
    one.program.setup.is_huge = to_flag(j);
    if (one.program.setup.is_huge && one.failure && one.failure->repeats > free_repeats)
      throw BadValue(fmt::format("a huge case has at most {} repeats", free_repeats));
  });
  const std::size_t steps_allowed = one.program.setup.is_huge ? most_huge_steps : most_steps;
  fields.optional("worked", [&](const Json& cases) {
    if (!one.failure) throw BadValue("only a case with a \"failure\" has that");
    if (json.contains("kernel")) {
      std::ranges::transform(to_array(cases, most_worked),
                             std::back_inserter(one.failure->worked_draws.emplace()),
                             to_kernel_draw);
      return;
    }
    std::vector<Program>& worked = one.failure->worked.emplace();
    for (const Json& j : to_array(cases, most_worked)) worked.push_back(to_worked(j, one.profile));
  });
  if (!fields.optional("kernel", [&](const Json& j) { one.kernel = to_kernel_draw(j); }))
    fields.required("steps", [&](const Json& j) { check_steps(j, steps_allowed); });
  fields.finish();
  return one;
}

JsonStream::Allowance allowance_for(Int max_cells) {
  const auto cells = static_cast<std::size_t>(std::max(max_cells, replayed_cells));
  const std::size_t values = most_json_values * (cells / replayed_cells);
  return {.integers = 2 * cells + values, .other_values = values};
}

Case to_case(const JsonStream::Document& document, const std::string& name, Int max_cells) {
  std::string place = fmt::format("{}:{}", name, document.line);
  std::optional<std::size_t> step;
  try {
    Case one = to_heading(document.json);
    one.place = place;
    if (one.kernel) return one;
    StepReader reader(one, max_cells);
    for (const Json& json : document.json["steps"]) {
      step = one.program.steps.size();
      reader.read(json);
    }
    return one;
  } catch (const BadValue& error) {
    if (step) {
      const auto& lines = document.item_lines;
      const std::size_t line = *step < lines.size() ? lines[*step] : document.line;
      place = fmt::format("{}:{}: step {}", name, line, *step + 1);
    }
    throw UsageError(fmt::format("{}: {}", place, error.what()));
  }
}

}  // namespace

void read_cases(std::istream& in, const std::string& name, Int max_cells,
                const std::function<void(Case)>& use) {
  JsonStream stream(in, allowance_for(max_cells));
  const auto next = [&]() -> std::optional<Case> {
    try {
      const auto document = stream.next();
      if (!document) return std::nullopt;
      return to_case(*document, name, max_cells);
    } catch (const BadValue& error) {
      throw UsageError(
          fmt::format("{}:{}:{}: {}", name, stream.line(), stream.column(), error.what()));
    } catch (const std::ios::failure& error) {
      throw UsageError(fmt::format("{}: cannot be read: {}", name, error.code().message()));
    }
  };
  std::optional<Case> one = next();
  if (!one) throw UsageError(name + ":1: the file is empty: it holds no case");
  for (; one; one = next()) use(std::move(*one));
}

void read_cases(const std::filesystem::path& path, Int max_cells,
                const std::function<void(Case)>& use) {
  if (path == "-") return read_cases(std::cin, "standard input", max_cells, use);
  const std::string name = printable(path.string());
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    const std::string cause = std::strerror(errno);
    // In full, since ctest runs a test in another folder than the user's.
    std::error_code ignored;
    throw UsageError(fmt::format("{}: cannot be read: {}",
                                 printable(std::filesystem::absolute(path, ignored).string()),
                                 cause));
  }
  read_cases(file, name, max_cells, use);
}

std::vector<std::filesystem::path> case_files_in(const std::filesystem::path& path) {
  if (std::error_code unreadable; !is_directory(path, unreadable)) return {path};
  std::vector<std::filesystem::path> files;
  const auto through_links = std::filesystem::directory_options::follow_directory_symlink;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path, through_links)) {
    const std::string extension = entry.path().extension();
    const bool is_case =
        strcasecmp(extension.c_str(), ".json") == 0 || strcasecmp(extension.c_str(), ".jsonl") == 0;
    if (is_case && !entry.is_directory()) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace tensorlaws::detail
