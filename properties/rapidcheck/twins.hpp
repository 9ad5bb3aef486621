#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <tensorlaws/impl.hpp>
#include <tensorlaws/reference/tensor.hpp>

// What the laws on functions share: one tensor on both sides, and calls that paste into a test.
namespace tensorlaws {

namespace ref = reference;

struct Twins {
  ref::Tensor model;
  impl::Tensor fast;
};

/// Numbered cells with `padding` behind them, so that no two places look alike.
Twins twins_of(const Ints& dims, F32 padding);

/// Whether both sides give the same refusal, or the same shape, cells and padding.
bool agree(const Result<ref::Tensor>& model, const Result<impl::View>& fast);
bool agree(const Result<ref::Tensor>& model, const Result<impl::Tensor>& fast);

/// `a == b`. `RC_ASSERT` cannot take that comparison apart when one side is a `Result`.
bool same(const auto& a, const auto& b) { return a == b; }

/// C++ source text.
struct Code {
  Code(const Ints& integers);
  Code(Int integer);
  Code(F32 value);
  explicit Code(std::string source) : text(std::move(source)) {}

  std::string text;
};

/// `ref::function(arguments...)`
Code call(std::string_view function, const std::vector<Code>& arguments);

/// The call that gives the reference's side of `twins_of`.
Code twin_call(const Ints& dims, F32 padding);

/// Prints `code` if the running property fails on this case.
void show(const Code& code);

}  // namespace tensorlaws
