#include "runner/explain/calls.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runner/cases/case_file.hpp"
#include "runner/cases/setup_json.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Int most_cells_listed = 32;
constexpr std::size_t most_entries_listed = 64;

std::string double_literal(std::uint64_t bits) {
  if (specials_of(Dtype::f64, {bits}) != 0)
    return fmt::format("std::bit_cast<double>({:#x}ULL)", bits);
  return fmt::format("{:#}", std::bit_cast<double>(bits));
}

std::string cpp_literal(Dtype dtype, Bits element) {
  const DtypeFacts& facts = facts_of(dtype);
  if (dtype == Dtype::i64 && element.low == std::uint64_t{1} << 63) return "INT64_MIN";
  if (!facts.is_floating()) return decimal_of(dtype, element);
  if (facts.size == 2) return fmt::format("{}{{{}}}", facts.cpp_name, hex_of(dtype, element));
  std::vector<std::string> parts;
  for (const std::uint64_t part : parts_of(dtype, element)) {
    parts.push_back(facts.exponent_bits == 8
                        ? float_literal(F32::from_bits(static_cast<std::uint32_t>(part)))
                        : double_literal(part));
  }
  return parts.size() == 1 ? parts[0]
                           : fmt::format("{}({})", facts.cpp_name, fmt::join(parts, ", "));
}

std::string python_literal(const Json& json) {
  if (json.is_null()) return "None";
  if (json.is_boolean()) return json == true ? "True" : "False";
  if (json.is_primitive()) return json.dump();
  std::vector<std::string> entries;
  for (const auto& entry : json.items())
    entries.push_back((json.is_object() ? Json(entry.key()).dump() + ": " : "") +
                      python_literal(entry.value()));
  const std::string text = fmt::format("{}", fmt::join(entries, ", "));
  return json.is_object() ? '{' + text + '}' : '[' + text + ']';
}

/// Writes each kind of argument in one language.
struct Argument {
  const Program& program;
  bool python;

  std::string operator()(Int integer) const {
    // C++ has no literal for it.
    if (!python && integer == std::numeric_limits<Int>::min()) return "INT64_MIN";
    return fmt::to_string(integer);
  }

  std::string operator()(std::uint32_t index) const { return fmt::to_string(index); }

  std::string operator()(Slot slot) const { return variable_of(program, slot); }

  std::string operator()(const std::optional<Int>& bound) const {
    return bound ? (*this)(*bound) : python ? "None" : "std::nullopt";
  }

  std::string operator()(const AxisPair& axes) const {
    return (*this)(axes[0]) + ", " + (*this)(axes[1]);
  }

  std::string operator()(F32 value) const {
    const Encoding& encoding = program.setup.encoding;
    const Bits element = encoding.element(value);
    return python ? hex_of(encoding.dtype(), element) : cpp_literal(encoding.dtype(), element);
  }

  std::string operator()(PadMode mode) const {
    return python ? fmt::format("\"{}\"", name_of(mode))
                  : fmt::format("tensorlaws::PadMode::{}", name_of(mode));
  }

  std::string operator()(std::uint8_t entry) const {
    return python ? (entry != 0 ? "True" : "False") : (entry != 0 ? "1" : "0");
  }

  std::string operator()(const Mask& mask) const {
    if (mask.size() > most_entries_listed)
      return fmt::format("the_mask_of_{}_in_the_file", mask.size());
    return python ? '[' + listed(mask) + ']' : "tensorlaws::Mask{" + listed(mask) + '}';
  }

  std::string operator()(bool flag) const {
    return python ? python_literal(flag) : fmt::to_string(flag);
  }

  static std::string made(std::string_view type, const std::string& parts) {
    return fmt::format("tensorlaws::item::{}{{{}}}", type, parts);
  }
  std::string operator()(const item::Slice& slice) const {
    const std::string parts =
        listed(std::array{slice.start, slice.stop, std::optional(slice.step)});
    return python ? "slice(" + parts + ')' : made("Slice", parts);
  }
  std::string operator()(const item::List& list) const {
    return python ? (*this)(list.indices) : made("List", (*this)(list.indices));
  }
  std::string operator()(const item::Masked& masked) const {
    return python ? (*this)(masked.mask) : made("Masked", (*this)(masked.mask));
  }
  std::string operator()(const item::IndexTensor& index) const {
    const auto form = python ? R"({{"dims": {}, "indices": {}, "dtype": "{}", "layout": "{}"}})"
                             : "tensorlaws::item::IndexTensor{{{}, {}, tensorlaws::IndexType::{}, "
                               "tensorlaws::IndexLayout::{}}}";
    return fmt::format(fmt::runtime(form), (*this)(index.dims), (*this)(index.indices),
                       name_of(index.type), name_of(index.layout));
  }
  std::string operator()(const item::MaskTensor& mask) const {
    const auto form = python
                          ? R"({{"dims": {}, "mask": {}, "layout": "{}"}})"
                          : "tensorlaws::item::MaskTensor{{{}, {}, tensorlaws::IndexLayout::{}}}";
    return fmt::format(fmt::runtime(form), (*this)(mask.dims), (*this)(mask.mask),
                       name_of(mask.layout));
  }
  std::string operator()(item::NewAxis) const { return python ? "None" : made("NewAxis", ""); }
  std::string operator()(item::Ellipsis) const { return python ? "..." : made("Ellipsis", ""); }
  template <class... Kinds>
  std::string operator()(const std::vector<std::variant<Kinds...>>& items) const {
    std::string text;
    for (const auto& one : items) text += (text.empty() ? "" : ", ") + std::visit(*this, one);
    if (python) return '(' + text + (items.size() == 1 ? ",)" : ")");
    return (OneOf<item::List, Kinds...> ? "tensorlaws::Subscript{" : "tensorlaws::PickItems{") +
           text + '}';
  }

  /// `first`, and then the others.
  std::string tensors(const std::string& first, const Slots& others) const {
    std::string text = python ? '[' + first : "std::array{&" + first;
    for (const Slot slot : others) text += (python ? ", " : ", &") + (*this)(slot);
    return text + (python ? ']' : '}');
  }

  std::string operator()(const Ints& integers) const {
    if (integers.size() > most_entries_listed)
      return fmt::format("the_{}_entries_in_the_file", integers.size());
    return python ? '[' + listed(integers) + ']' : "Ints{" + listed(integers) + '}';
  }

  std::string operator()(const Values& values) const {
    if (program.setup.is_huge && cycle_of(values)) {
      return fmt::format("cycling({}, {})", count_of(values),
                         std::get<Recipe>(values).seed % cycle_length + 1);
    }
    if (program.setup.dtype() != Dtype::f32) return in_another_type(values);
    const auto* recipe = count_of(values) > 0 ? std::get_if<Recipe>(&values) : nullptr;
    if (python && recipe && recipe->pattern == Recipe::Pattern::counting) {
      return fmt::format(R"(array("I", array("f", range({}, {})).tobytes()))",
                         recipe->seed + Int{1}, recipe->seed + recipe->count + 1);
    }
    if (python && recipe && recipe->pattern == Recipe::Pattern::constant) {
      return fmt::format(R"(array("I", [0x{:08x}] * {}))", recipe->seed, recipe->count);
    }
    if (count_of(values) > most_cells_listed) {
      if (python || !recipe || recipe->without != 0)
        return fmt::format("the_{}_cells_in_the_file", count_of(values));
      return fmt::format("tensorlaws::pattern_cells(\"{}\", {}, {})",
                         Recipe::pattern_names.at(static_cast<std::size_t>(recipe->pattern)),
                         recipe->count, recipe->seed);
    }
    const std::string cells = listed(expand(values));
    return python ? "array(\"I\", [" + cells + "])" : "std::vector<float>{" + cells + '}';
  }

  std::string in_another_type(const Values& values) const {
    const Encoding& encoding = program.setup.encoding;
    if (count_of(values) > most_cells_listed)
      return fmt::format("the_{}_cells_in_the_file", count_of(values));
    const std::vector<F32> cells = expand(values);
    const DtypeFacts& facts = facts_of(encoding.dtype());
    if (!python)
      return fmt::format("std::array<{}, {}>{{{{{}}}}}", facts.cpp_name, cells.size(),
                         listed(cells));
    return fmt::format(R"(b"".join(n.to_bytes({}, "little") for n in [{}]))", facts.size,
                       listed(cells));
  }

  std::string listed(const auto& items) const {
    std::string text;
    for (const auto& one : items) text += (text.empty() ? "" : ", ") + (*this)(one);
    return text;
  }
};

/// As in a case file, but with numbers for cells, and with a long list cut short.
std::string json_of(const Step& step, const Program& program) {
  constexpr std::size_t longest = 400;
  Step bare{step.op, step.in, step.out};
  std::string cells;
  if (auto* source = std::get_if<op::FromValues>(&bare.op);
      source && count_of(source->values) <= most_cells_listed) {
    const Encoding& encoding = program.setup.encoding;
    for (const F32 cell : expand(std::exchange(source->values, {}))) {
      const Bits element = encoding.element(cell);
      const std::string decimal = decimal_of(encoding.dtype(), element);
      const bool is_plain = decimal.find_first_not_of("0123456789-") == decimal.npos &&
                            decimal.size() < 8 && decimal != "-0";
      cells += (cells.empty() ? "" : ", ") +
               (is_plain ? decimal : '"' + hex_of(encoding.dtype(), element) + '"');
    }
  }
  std::string text = to_json(bare, program, JsonStyle::readable);
  if (!cells.empty()) text.insert(text.size() - 2, cells);
  return text.size() <= longest ? text : text.substr(0, longest) + " ... as in the file";
}

std::string first_call_in_words(const Setup& setup) {
  if (setup.calls < 2) return {};
  const auto& resize = setup.resize;
  if (!resize) return "# call it first on inputs with other cells\n";
  return fmt::format("# call it first on inputs with an extent of {} for each {}{}\n", resize->was,
                     resize->extent,
                     resize->axis ? fmt::format(" along axis {}", *resize->axis) : "");
}

}  // namespace

std::string float_literal(F32 value) {
  const float number = value.value();
  if (is_special(value)) return fmt::format("std::bit_cast<float>(0x{:08x}U)", value.bits());
  const bool whole = std::abs(number) < 1e7 && number == std::trunc(number);
  std::string digits = fmt::format("{}", number);
  if (whole) return digits;
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".f" : "f");
}

std::string opening_of(const Setup& setup, Language language) {
  if (setup.dtype() == Dtype::f32 && setup.options.empty()) return {};
  if (language == Language::json) {
    return fmt::format("{{\"op\": \"begin\", \"dtype\": \"{}\", \"options\": {}}}\n",
                       name_of(setup.dtype()), choices_to_json(setup.options).dump());
  }
  if (language == Language::python) {
    return fmt::format("lib.begin(\"{}\", {})\n", name_of(setup.dtype()),
                       python_literal(choices_to_json(setup.options)));
  }
  std::vector<std::string> options;
  for (const Choice& choice : setup.options)
    options.push_back(fmt::format("{{{}, {}}}", Json(choice.name).dump(), choice.value));
  const std::string element = fmt::format("// Element is {}\n", facts_of(setup.dtype()).cpp_name);
  return options.empty()
             ? element
             : fmt::format("{}lib.begin({{{{{}}}}});\n", element, fmt::join(options, ", "));
}

std::string variable_of(const Program& program, Slot slot) {
  std::string name = name_of(program, slot);
  const auto in_identifier = [](unsigned char c) {
    return c < 0x80 && (std::isalnum(c) || c == '_');
  };
  const bool usable = !name.empty() && name != "lib" && name.size() <= 40 &&
                      std::ranges::all_of(name, in_identifier) && !std::isdigit(name.front());
  return usable ? name : fmt::format("tensor_{}", index_of(slot));
}

std::string call_of(const Step& step, const Program& program, Language language) {
  const bool python = language == Language::python;
  const Argument argument{program, python};
  if (language == Language::json && !std::holds_alternative<op::Inspect>(step.op))
    return json_of(step, program);
  if (std::holds_alternative<op::Inspect>(step.op)) {
    return fmt::format("{} look at {} of {}", python ? "#" : "//",
                       program.setup.is_huge ? "samples" : "every cell", argument(step.in));
  }
  std::vector<std::string> arguments;
  if (role_of(step.op) != Role::source) arguments.push_back(argument(step.in));
  std::optional<Piece> piece;
  for_each_field(step.op,
                 Overloaded{
                     [&](const Field&, const Slots& others) {
                       arguments[0] = argument.tensors(arguments[0], others);
                     },
                     [&](const Field&, Piece kept) { piece = kept; },
                     [&](const Field&, const auto& one) { arguments.push_back(argument(one)); },
                 });
  if (const auto into = step.op.into) {
    arguments.push_back((python ? "out=" : "") + argument(*into));
    if (!python) {
      return fmt::format("lib.{}_into({}); auto& {} = {};", name_of(step.op),
                         fmt::join(arguments, ", "), argument(step.out), argument(*into));
    }
  }
  std::string call = fmt::format("lib.{}({})", name_of(step.op), fmt::join(arguments, ", "));
  if (piece) call += fmt::format("[{}]", static_cast<std::size_t>(*piece));
  if (piece && !python) call = "std::move(" + call + ')';
  const std::string result = makes_tensor(step.op)
                                 ? fmt::format("{}{} = ", python ? "" : "auto ", argument(step.out))
                                 : "";
  return result + call + (python ? "" : ";");
}

std::string compiled_calls(const Program& program, std::optional<std::size_t> marked) {
  std::string outside;
  std::string inside;
  std::string looks;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  for (std::size_t k = 0; k < program.steps.size(); ++k) {
    const Step& step = program.steps[k];
    const std::string tensor = variable_of(program, shown_by(step));
    const bool is_look = role_of(step.op) == Role::look;
    const std::string line =
        call_of(step, program, Language::python) + (marked != k ? "\n"
                                                    : is_look   ? "  <-- here\n"
                                                                : "  # <-- here\n");
    if (role_of(step.op) == Role::source && !step.constant) {
      outside += line;
      inputs.push_back(tensor);
      continue;
    }
    (is_look ? looks : inside) += (is_look ? "" : "    ") + line;
    const bool is_output =
        is_look ? std::ranges::count(inputs, tensor) == 0 : k + 1 == program.steps.size();
    if (is_output) outputs.push_back(tensor);
  }
  if (outputs.empty()) outputs = inputs;
  return fmt::format(
      "{0}def function({1}):\n{2}    return [{3}]\ncompiled = lib.compile(function)\n{4}[{3}] = "
      "compiled({1})\n{5}",
      outside, fmt::join(inputs, ", "), inside, fmt::join(outputs, ", "),
      first_call_in_words(program.setup), looks);
}

}  // namespace tensorlaws::detail
