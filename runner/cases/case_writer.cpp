#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tensorlaws/core/special_values.hpp>

#include "runner/cases/case_file.hpp"
#include "runner/cases/kernel_json.hpp"
#include "runner/cases/profile_json.hpp"
#include "runner/cases/setup_json.hpp"
#include "runner/support/base64.hpp"
#include "runner/support/json.hpp"

// Steps are printed directly, since building a JSON value for each cell would take most of an
// export's time.
namespace tensorlaws::detail {
namespace {

constexpr Int longest_readable_list = 256;

/// In ASCII, so that no title can steer the terminal that it is printed on.
std::string dumped(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

/// The fields of one object, in the order that they are added.
class Object {
 public:
  Object(JsonStyle style, const Encoding& encoding)
      : encoding_(encoding), style_(style), space_(style == JsonStyle::readable ? " " : "") {}

  void add_json(std::string_view name, std::string_view json, std::string_view lead = {}) {
    if (text_.size() > 1) text_.append(",").append(lead.empty() ? space_ : lead);
    text_.append("\"").append(name).append("\":").append(space_).append(json);
  }

  void add(std::string_view name, const std::string& text) { add_json(name, dumped(text)); }
  void add(std::string_view name, Int integer) { add_json(name, fmt::to_string(integer)); }
  void add(std::string_view name, std::uint32_t index) { add(name, Int{index}); }
  void add(std::string_view name, F32 value) { add_json(name, bits_of(value)); }
  void add(std::string_view name, const AxisPair& axes) { add(name, Ints{axes[0], axes[1]}); }

  void add(std::string_view name, const Ints& integers) {
    add_json(name, fmt::format("[{}]", fmt::join(integers, "," + space_)));
  }

  void add(std::string_view name, const Values& values) {
    if (style_ == JsonStyle::request)
      return add_json(name, '"' + to_base64(encoding_.elements(expand(values))) + '"');
    const auto* recipe = std::get_if<Recipe>(&values);
    if (recipe && (style_ == JsonStyle::brief || (keeps_cycles && cycle_of(values)) ||
                   (style_ == JsonStyle::readable && recipe->count > longest_readable_list))) {
      Object pattern(style_, encoding_);
      pattern.add("pattern",
                  std::string(Recipe::pattern_names.at(static_cast<std::size_t>(recipe->pattern))));
      pattern.add("count", recipe->count);
      if (recipe->pattern == Recipe::Pattern::constant && encoding_.dtype() != Dtype::f32) {
        pattern.add("seed", F32::from_bits(recipe->seed));
      } else {
        pattern.add("seed", recipe->seed);
      }
      Json without;
      for (const ValueField& field : value_fields) {
        if ((recipe->without & field.values) != 0) without.push_back(field.name);
      }
      if (!without.empty()) pattern.add_json("without", dumped(without));
      return add_json(name, pattern.text());
    }
    add_list(name, expand(values), [&](F32 cell) { return bits_of(cell); });
  }

  void add(std::string_view name, Piece piece) { add(name, static_cast<Int>(piece)); }
  void add(std::string_view name, PadMode mode) { add(name, std::string(name_of(mode))); }

  void add(std::string_view name, const Mask& mask) {
    add_list(name, mask, [](std::uint8_t entry) { return entry != 0 ? "true" : "false"; });
  }

  void add(std::string_view name, const Subscript& items) {
    add_list(name, items, [&](const SubscriptItem& one) { return item_text(one); });
  }

  void add(std::string_view name, const PickItems& items) {
    add_list(name, items, [&](const PickItem& one) { return item_text(one); });
  }

  /// With a `lead` for the field, each entry brings its own.
  void add_list(std::string_view name, const auto& entries, auto to_text,
                std::string_view lead = {}) {
    const std::string comma = lead.empty() ? "," + space_ : ",";
    std::string list;
    for (const auto& entry : entries) list.append(list.empty() ? "" : comma).append(to_text(entry));
    add_json(name, '[' + list + ']', lead);
  }

  template <class T>
  void add(std::string_view name, const std::optional<T>& present) {
    if (present) return add(name, *present);
    if (style_ == JsonStyle::request) add_json(name, "null");
  }

  std::string text() const { return text_ + '}'; }

  /// A huge tensor's cells are never listed.
  bool keeps_cycles = false;

 private:
  std::string item_text(const auto& any) const {
    return std::visit(Overloaded{
                          [](Int index) { return fmt::to_string(index); },
                          [](item::Ellipsis) { return std::string(R"("...")"); },
                          [](item::NewAxis) { return std::string(R"("new")"); },
                          [&](const auto& one) {
                            Object object(style_, encoding_);
                            object.add_item(one);
                            return object.text();
                          },
                      },
                      any);
  }
  void add_item(const item::List& list) { add("indices", list.indices); }
  void add_item(const item::Masked& masked) { add("mask", masked.mask); }
  void add_item(const item::Slice& slice) {
    add("start", slice.start);
    add("stop", slice.stop);
    add("step", slice.step);
  }
  void add_item(const item::IndexTensor& index) {
    add("dims", index.dims);
    add("indices", index.indices);
    add_choice("dtype", index.type);
    add_choice("layout", index.layout);
  }
  void add_item(const item::MaskTensor& mask) {
    add("dims", mask.dims);
    add("mask", mask.mask);
    add_choice("layout", mask.layout);
  }
  /// A file leaves the plainest out.
  template <class Choice>
  void add_choice(std::string_view name, Choice choice) {
    if (choice != Choice{} || style_ == JsonStyle::request) add(name, std::string(name_of(choice)));
  }

  std::string bits_of(F32 cell) const {
    return '"' + hex_of(encoding_.dtype(), encoding_.element(cell)) + '"';
  }

  const Encoding& encoding_;
  JsonStyle style_;
  std::string space_;
  std::string text_ = "{";
};

std::string to_json(const Expect& expect, const Encoding& encoding, JsonStyle style) {
  Object object(style, encoding);
  object.add("dims", expect.dims);
  object.add("values", expect.values);
  if (expect.value && !*expect.value) object.add_json("value", "null");
  object.add("value", expect.value);
  if (expect.refused) {
    object.add_json("refused",
                    expect.refused == Expect::any_code ? "true" : fmt::to_string(*expect.refused));
  }
  return object.text();
}

/// `line` starts each new line, if there are any.
void add_program(Object& object, const Program& program, JsonStyle style, const std::string& line) {
  const Setup& setup = program.setup;
  if (setup.dtype() != Dtype::f32) object.add_json("dtype", dumped(name_of(setup.dtype())), line);
  if (!setup.options.empty())
    object.add_json("options", dumped(choices_to_json(setup.options)), line);

  if (setup.is_huge) object.add_json("huge", "true");
  if (setup.calls > 0) object.add("calls", Int{setup.calls});
  if (const auto& resize = setup.resize) {
    Object fields(style, setup.encoding);
    fields.add("extent", resize->extent);
    fields.add("was", resize->was);
    fields.add("axis", resize->axis);
    object.add_json("resize", fields.text());
  }
  std::string steps;
  for (const Step& step : program.steps) {
    steps.append(steps.empty() ? "" : ",").append(line.empty() ? "" : "\n  ");
    steps += to_json(step, program, style);
  }
  object.add_json("steps", '[' + steps + ']', line);
}

}  // namespace

std::string to_json(const Step& step, const Program& program, JsonStyle style) {
  Object object(style, program.setup.encoding);
  object.keeps_cycles = program.setup.is_huge;
  object.add("op", std::string(name_of(step.op)));
  if (role_of(step.op) != Role::source) object.add("in", name_of(program, step.in));
  // A worker keeps no second name for a destination.
  if (makes_tensor(step.op) && !(step.op.into && style == JsonStyle::request))
    object.add("out", name_of(program, step.out));
  if (step.op.into) object.add("into", name_of(program, *step.op.into));
  for_each_field(
      step.op,
      Overloaded{
          [&](const Field& field, Slot slot) { object.add(field.name, name_of(program, slot)); },
          [&](const Field& field, const Slots& slots) {
            object.add_list(field.name, slots,
                            [&](Slot slot) { return dumped(name_of(program, slot)); });
          },
          [&](const Field& field, bool flag) { object.add_json(field.name, dumped(flag)); },
          [&](const Field& field, const auto& argument) { object.add(field.name, argument); },
      });
  if (style == JsonStyle::request) return object.text();
  if (step.constant) object.add_json("constant", "true");
  if (step.expect) object.add_json("expect", to_json(*step.expect, program.setup.encoding, style));
  return object.text();
}

std::string to_json(const Program& program) {
  Object object(JsonStyle::brief, program.setup.encoding);
  add_program(object, program, JsonStyle::brief, "");
  return object.text();
}

std::string to_json(const Case& one, JsonStyle style) {
  const std::string line = style == JsonStyle::readable ? "\n " : "";
  const Setup& setup = one.program.setup;
  Object object(style, setup.encoding);
  object.add("format", std::string(case_format));
  if (!one.title.empty()) object.add("title", one.title);
  if (!one.law.empty()) object.add_json("law", dumped(one.law), line);
  if (!one.subject.empty()) object.add("subject", one.subject);
  if (!one.device.empty()) object.add("device", one.device);
  if (one.failure) {
    Json finding{{"kinds", Json::array()}, {"summary", one.failure->summary}};
    for (const FailureKind kind : one.failure->kinds) {
      finding["kinds"].push_back(kind_names.at(static_cast<std::size_t>(kind)));
    }
    if (one.failure->op) finding["op"] = name_of(blank_ops().at(*one.failure->op));
    if (one.failure->traits) finding["traits"] = *one.failure->traits;
    if (!one.failure->says.empty()) finding["says"] = one.failure->says;
    if (!one.failure->gave.empty()) finding["gave"] = one.failure->gave;
    if (!one.failure->breaks.empty()) finding["breaks"] = one.failure->breaks;
    if (one.failure->repeats > 1) finding["repeats"] = one.failure->repeats;
    object.add_json("failure", dumped(finding), line);
  }
  if (const auto& draw = one.kernel) {
    object.add_json("kernel", dumped(kernel_to_json(*draw)), line);
    if (one.failure && one.failure->worked_draws) {
      object.add_list(
          "worked", *one.failure->worked_draws,
          [&](const KernelDraw& other) {
            return (line.empty() ? "" : "\n  ") + dumped(kernel_to_json(other));
          },
          line);
    }
    return object.text() + '\n';
  }
  object.add_json("profile", dumped(profile_to_json(one.profile)), line);
  add_program(object, one.program, style, line);
  if (one.failure && one.failure->worked) {
    object.add_list(
        "worked", *one.failure->worked,
        [&](const Program& program) { return (line.empty() ? "" : "\n  ") + to_json(program); },
        line);
  }
  return object.text() + '\n';
}

}  // namespace tensorlaws::detail
