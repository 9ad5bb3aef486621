#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tensorlaws::detail {

std::string to_base64(std::span<const std::uint8_t> bytes);

/// Nothing if `text` is not in the standard alphabet. Its padding is optional.
std::optional<std::vector<std::uint8_t>> from_base64(std::string_view text);

}  // namespace tensorlaws::detail
