// How a Python body reaches the engine of a kernel check. tensorlaws/_kernel/engine.py calls it.
// A question is a list in JSON, and starts with its verb. Buffers go by address.

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <map>

#include <fmt/format.h>

#include <tensorlaws/core/special_values.hpp>

#include "runner/kernel/body_server.hpp"
#include "runner/kernel/elements.hpp"
#include "runner/model/cause.hpp"
#include "runner/support/json.hpp"
#include "runner/support/settings.hpp"

namespace tensorlaws::detail {
namespace {

/// A larger allocation may stand for a far tensor, and must stay untouched.
constexpr std::size_t most_poisoned_bytes = 1 << 26;

BodyRun* current = nullptr;
/// An exception cannot pass through Python, so it waits here until the body has unwound.
std::exception_ptr pending;

std::byte* address_in(const Json& json) {
  return std::bit_cast<std::byte*>(json.get<std::uintptr_t>());
}

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

template <class T>
std::optional<T> given(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<T>());
}

std::optional<TensorId> tensor_in(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(TensorId{json});
}

/// From a question that goes on with a name, a shape, a type and the preconditions.
TensorSpec spec_in(const Json& question, TensorRole role) {
  const Json& options = question.at(4);
  return {role,
          question.at(2),
          element_named(to_text(question.at(3))),
          {given<Int>(options.at(0)), options.at(1), tensor_in(options.at(2)), options.at(3),
           options.at(4), options.at(5), options.at(6), options.at(7)}};
}

Json described(const DrawnTensor& tensor) {
  const KernelLayout& layout = tensor.layout;
  const bool holds_values =
      tensor.spec.role == TensorRole::indices || tensor.spec.role == TensorRole::table;
  const bool is_shifted = std::ranges::any_of(tensor.twists, [](const Twist& twist) {
    return twist.kind == TwistKind::offset && variant_of(twist) == 0;
  });
  return Json::array(
      {tensor.name, address_of(tensor.data()), layout.dims, layout.strides, layout.lowest,
       layout.end, is_shifted, tensor.spec.element.size,
       holds_values ? address_of(tensor.values.data()) : address_of(tensor.initial.data())});
}

Json draw_tensor(BodyRun& run, const Json& question) {
  const std::string& role = to_text(question[0]);
  return described(run.tensor(to_text(question.at(1)),
                              spec_in(question, role == "input"   ? TensorRole::input
                                                : role == "inout" ? TensorRole::inout
                                                                  : TensorRole::output)));
}

Json draw_indices(BodyRun& run, const Json& q) {
  return described(run.indices(
      to_text(q.at(1)), spec_in(q, TensorRole::indices),
      {tensor_in(q.at(5)), q.at(6), given<Int>(q.at(7)), q.at(8), given<Int>(q.at(9)), q.at(10)}));
}

Json bits(BodyRun& /*run*/, const Json& question) {
  const std::string& number = to_text(question.at(2));
  const Element element = element_named(to_text(question.at(1)));
  CellBytes bytes(element.size);
  if (!put_number(element, std::strtold(number.c_str(), nullptr), bytes.data()))
    throw UsageError(
        fmt::format("{} cannot hold exactly {}", type_name(element), to_text(question.at(3))));
  return bytes;
}

Json expect(BodyRun& run, const Json& question) {
  const auto view = [](const Json& json) -> ArrayView {
    return {address_in(json.at(0)), json.at(1), json.at(2), json.at(3)};
  };
  run.expect(view(question.at(1)), view(question.at(2)), element_named(to_text(question.at(3))));
  return {};
}

Json take_models(BodyRun& run, const Json& question) {
  for (std::size_t k = 0; k < run.tensors().size(); ++k) {
    DrawnTensor& tensor = run.tensors()[k];
    const std::byte* model = address_in(question.at(1).at(k));
    if (tensor.spec.role == TensorRole::indices || tensor.spec.role == TensorRole::table) {
      run.want_values(tensor, {reinterpret_cast<const Int*>(model), tensor.values.size()});
    } else {
      std::copy_n(model, tensor.wanted.size(), tensor.wanted.begin());
    }
  }
  return {};
}

/// For a device: the address of the memory, the parts of it to copy, and whether it is far.
Json windows(BodyRun& run, const Json& question) {
  const DrawnTensor& tensor = run.tensor(TensorId{question.at(1)});
  return Json::array(
      {address_of(tensor.memory().start()), tensor.memory().windows(), tensor.layout.is_far});
}

Json stray_write(BodyRun& run, const Json& question) {
  run.note(run.tensor(TensorId{question.at(1)}).stray(question.at(2), true));
  return {};
}

/// The poison after something that the kernel allocated.
Json guard(BodyRun& run, const Json& question) {
  const std::span bytes(address_in(question.at(1)), question.at(2).get<std::size_t>());
  if (std::ranges::count(bytes, poison_byte(run.is_second())) == std::ssize(bytes)) return {};
  const std::string what = "a write past an allocation";
  run.note({FailureKind::cells,
            fmt::format("the kernel wrote past the {} bytes that it allocated for a tensor",
                        question.at(3).get<Int>()),
            what});
  return {};
}

Json calling(BodyRun& run, const Json& /*question*/) {
  run.count_a_call();
  return {};
}

Json end(BodyRun& /*run*/, const Json& question) {
  const std::string& how = to_text(question.at(1));
  const std::string& why = to_text(question.at(2));
  if (how == "refused") throw KernelRefusal{why};
  if (how == "skipped") throw SkippedCase{why};
  if (how == "unsuitable") throw Redraw{why};
  if (how == "too slow") throw Redraw{why, Redraw::Because::too_large};
  if (how == "mistaken") throw UsageError(why);
  const FailureKind kind = how == "spoilt"     ? FailureKind::crash
                           : how == "no array" ? FailureKind::shape
                                               : FailureKind::wrong_refusal;
  throw KernelFault{kind, why, words_of(why.substr(0, why.find('\n')))};
}

const std::map<std::string_view, Json (*)(BodyRun&, const Json&)> verbs{
    {"extent",
     [](BodyRun& run, const Json& q) -> Json {
       return run.choose.extent(
           to_text(q.at(1)), {q.at(2), given<Int>(q.at(3)).value_or(ExtentOptions().max), q.at(4)});
     }},
    {"extents",
     [](BodyRun& run, const Json& q) -> Json {
       Ints extents;
       for (const Json& name : q.at(1)) extents.push_back(run.choose.extent(to_text(name), {}));
       return extents;
     }},
    {"integer",
     [](BodyRun& run, const Json& q) -> Json {
       return run.choose.integer(to_text(q.at(1)), q.at(2), q.at(3));
     }},
    {"choice",
     [](BodyRun& run, const Json& q) -> Json {
       return run.choose.choice(to_text(q.at(1)), q.at(2).get<std::vector<std::string>>());
     }},
    {"lengths",
     [](BodyRun& run, const Json& q) -> Json {
       return run.choose.lengths(to_text(q.at(1)), q.at(2),
                                 {q.at(3), given<Int>(q.at(4)).value_or(LengthOptions().max)});
     }},
    {"input", draw_tensor},
    {"inout", draw_tensor},
    {"output", draw_tensor},
    {"indices", draw_indices},
    {"table",
     [](BodyRun& run, const Json& q) {
       return described(run.table(to_text(q.at(1)), spec_in(q, TensorRole::table), q.at(5)));
     }},
    {"bits", bits},
    {"effort",
     [](BodyRun& run, const Json&) {
       run.is_interpreted = true;
       return run.effort() ? Json(*run.effort()) : Json();
     }},
    {"expect", expect},
    {"models", take_models},
    {"windows", windows},
    {"stray write", stray_write},
    {"guard", guard},
    {"calling", calling},
    {"end", end},
};

void* poisoned(void* block, std::size_t size) {
  if (block != nullptr && current != nullptr && size <= most_poisoned_bytes)
    std::memset(block, static_cast<int>(poison_byte(current->is_second())), size);
  return block;
}

}  // namespace
}  // namespace tensorlaws::detail

#pragma GCC visibility push(default)
extern "C" {

/// Calls `body` with the poison's byte, for each run that the parent asks for.
void tensorlaws_serve(const char* traits, void (*body)(int)) {
  using namespace tensorlaws::detail;
  const Json json = parsed(traits);
  Body served{[&](BodyRun& run) {
                current = &run;
                pending = nullptr;
                body(static_cast<int>(poison_byte(run.is_second())));
                current = nullptr;
                if (pending) std::rethrow_exception(pending);
              },
              {0, json.at("is_on_a_device"), json.at("lacks_reversal")}};
  for (const ValueField& field : value_fields)
    served.traits.ruled_out |= json.at(std::string(field.name)) ? 0 : field.values;
  serve_body(served, Language::python);
}

/// Gives the answer in JSON, or null if the run is over and the body must unwind.
const char* tensorlaws_ask(const char* text) {
  using namespace tensorlaws::detail;
  static std::string answer;
  if (current == nullptr || pending) return nullptr;
  try {
    const Json question = parsed(text);
    answer = verbs.at(to_text(question.at(0)))(*current, question).dump();
    return answer.c_str();
  } catch (const std::exception& error) {
    pending = std::make_exception_ptr(UsageError(error.what()));
  } catch (...) {
    pending = std::current_exception();
  }
  return nullptr;
}

// NumPy's allocator. Its own keeps small blocks, whose old contents may be right by luck.
void* tensorlaws_malloc(void* /*context*/, std::size_t size) {
  return tensorlaws::detail::poisoned(std::malloc(size), size);
}
void* tensorlaws_calloc(void* /*context*/, std::size_t count, std::size_t size) {
  return std::calloc(count, size);
}
void* tensorlaws_realloc(void* /*context*/, void* block, std::size_t size) {
  return std::realloc(block, size);
}
void tensorlaws_free(void* /*context*/, void* block, std::size_t /*size*/) { std::free(block); }
}
#pragma GCC visibility pop
