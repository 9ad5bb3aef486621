#include "properties/rapidcheck/twins.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidcheck/Log.h>

#include <rapidcheck.h>
#include "runner/explain/calls.hpp"

namespace tensorlaws {

Twins twins_of(const Ints& dims, F32 padding) {
  const ref::Tensor numbered = ref::numbered(dims).value();
  impl::Tensor fast = impl::filled(dims, padding).value();
  RC_ASSERT(impl::assign(fast, impl::from_values(dims, numbered.cells).value()).has_value());
  return {ref::assign(ref::filled(dims, padding).value(), numbered).value(), std::move(fast)};
}

bool agree(const Result<ref::Tensor>& model, const Result<impl::View>& fast) {
  if (!model || !fast) return !model && !fast && model.error() == fast.error();
  std::vector<F32> cells(fast->shape().numel());
  if (!impl::copy_to(*fast, cells)) return false;
  return model->dims == fast->shape().dims() && model->cells == cells &&
         model->padding == fast->padding();
}

bool agree(const Result<ref::Tensor>& model, const Result<impl::Tensor>& fast) {
  return agree(model, fast.map(&impl::Tensor::view));
}

Code::Code(const Ints& integers) {
  for (const Int integer : integers) text += (text.empty() ? "" : ", ") + Code(integer).text;
  text = '{' + text + '}';
}

Code::Code(Int integer) : text(integer == INT64_MIN ? "INT64_MIN" : std::to_string(integer)) {}

Code::Code(F32 value) : text(detail::float_literal(value)) {}

Code call(std::string_view function, const std::vector<Code>& arguments) {
  std::vector<std::string> texts;
  texts.reserve(arguments.size());
  for (const Code& argument : arguments) texts.push_back(argument.text);
  return Code(fmt::format("ref::{}({})", function, fmt::join(texts, ", ")));
}

Code twin_call(const Ints& dims, F32 padding) {
  const auto value_of = [](const Code& code) { return Code(code.text + ".value()"); };
  return value_of(call(
      "assign", {value_of(call("filled", {dims, padding})), value_of(call("numbered", {dims}))}));
}

void show(const Code& code) { RC_LOG() << code.text << '\n'; }

}  // namespace tensorlaws
