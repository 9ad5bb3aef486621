#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <tensorlaws/core/f32.hpp>
#include <tensorlaws/core/kernel_terms.hpp>

// A kernel's elements, of any type. Padding is left alone.
namespace tensorlaws::detail {

/// Throws a `UsageError` that lists the names.
Element element_named(std::string_view name);

/// Such as "f16", or "12 bytes".
std::string type_name(const Element& element);

/// Writes the element that `cell` stands for. It is of the same sort, such as a NaN.
void put_value(const Element& element, F32 cell, std::byte* place);

/// Writes the element that is exactly `number`, and says whether there is one.
bool put_number(const Element& element, long double number, std::byte* place);

/// Writes one of two elements that differ in every bit, and that are plain numbers in every type.
void put_poison(const Element& element, bool is_second, std::byte* place);
std::byte poison_byte(bool is_second);

bool same_value(const Element& element, const std::byte* a, const std::byte* b);

/// As its type prints, or else its bytes.
std::string value_text(const Element& element, const std::byte* place);

Specials specials_of(const Element& element, const std::byte* place);

/// The least and the greatest value. Throws a `UsageError` unless it is an integer type.
std::pair<Int, Int> range_of(const Element& element);

}  // namespace tensorlaws::detail
