#pragma once

#include <string>

#include <tensorlaws/core/subject.hpp>

namespace tensorlaws::detail {

/// `step` as a call on an adapter named `lib`, which pastes into a test.
std::string call_of(const Step& step, const Program& program, Language language);

/// A compiled program as a Python function, and the calls of it.
std::string compiled_calls(const Program& program, std::optional<std::size_t> marked);

/// The tensor's name, if it is an identifier, and otherwise one made for it.
std::string variable_of(const Program& program, Slot slot);

/// The lines that come before the steps, for any setup but the plain one.
std::string opening_of(const Setup& setup, Language language);

/// A C++ expression of type `float` with exactly these bits.
std::string float_literal(F32 value);

}  // namespace tensorlaws::detail
