#include "runner/support/base64.hpp"

#include <boost/beast/core/detail/base64.hpp>

namespace tensorlaws::detail {

namespace base64 = boost::beast::detail::base64;

std::string to_base64(std::span<const std::uint8_t> bytes) {
  std::string text(base64::encoded_size(bytes.size()), '\0');
  base64::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

std::optional<std::vector<std::uint8_t>> from_base64(std::string_view text) {
  text = text.substr(0, text.find_last_not_of('=') + 1);
  std::vector<std::uint8_t> bytes(text.size());
  const auto [written, read] = base64::decode(bytes.data(), text.data(), text.size());
  if (read != text.size() || read % 4 == 1) return std::nullopt;
  bytes.resize(written);
  return bytes;
}

}  // namespace tensorlaws::detail
