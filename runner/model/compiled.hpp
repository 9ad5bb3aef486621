#pragma once

#include <string>

#include "runner/model/forecaster.hpp"

// Programs for a compiler. Looking at a tensor would keep it from being fused, so all the looks
// come last: each is at an output, or at an input. An invalid step comes last instead, as the one
// output.

namespace tensorlaws::detail {

/// Blaming a failure takes a compilation for each step, so no generated program is longer.
inline constexpr Int most_compiled_steps = 64;

/// Why `trial` is not of that form, if so.
const char* objection_to_compiled(const Trial& trial);

/// A saved case in that form. One that was not saved from a compiler has every tensor as an output.
tl::expected<Trial, std::string> gathered_for_compiler(Trial trial);

/// `trial` with those outputs, and with only the steps that they need. Every tensor has its own
/// slot.
Trial with_outputs(const Trial& trial, const Slots& outputs);

/// The tensors that the steps of `trial` make.
Slots tensors_of(const Trial& trial);

/// Whether `step` makes an argument of the compiled function.
bool is_input(const Step& step);

/// For a function that is called twice: the same steps, on the inputs of the first call.
Program program_of_first_call(const Trial& trial);

/// The first of two calls, as a trial of its own. `trial` has been admitted.
Trial first_call_of(const Trial& trial);

/// A compiler's trace, as if it had run step by step. What it never showed is taken to be right,
/// and a refusal goes to a step that may be refused, if there is one.
Trace completed(const Trial& trial, Trace trace);

}  // namespace tensorlaws::detail
