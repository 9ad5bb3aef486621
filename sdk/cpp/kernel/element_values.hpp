#pragma once

#include <cstddef>
#include <string>

#include <tensorlaws/adapter/kernel.hpp>
#include <tensorlaws/core/f32.hpp>

// A kernel's elements, of any type, with the values that the tables give. Padding is left alone.

namespace tensorlaws::detail {

/// Writes the element that `cell` stands for.
void put_value(const Element& element, F32 cell, std::byte* place);

/// Writes an element that differs from `other` in every byte.
void put_unlike(const Element& element, const std::byte* other, std::byte* place);

bool same_value(const Element& element, const std::byte* a, const std::byte* b);

/// As its type prints, or else its bytes.
std::string value_text(const Element& element, const std::byte* place);

}  // namespace tensorlaws::detail
