#include "runner/support/base64.hpp"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>

namespace tensorlaws::detail {

namespace iterators = boost::archive::iterators;

std::string to_base64(std::span<const std::uint8_t> bytes) {
  using Digits =
      iterators::base64_from_binary<iterators::transform_width<const std::uint8_t*, 6, 8>>;
  std::string text(Digits(bytes.data()), Digits(bytes.data() + bytes.size()));
  return text.append(-text.size() % 4, '=');
}

std::optional<std::vector<std::uint8_t>> from_base64(std::string_view text) {
  using Sextets = iterators::binary_from_base64<std::string_view::iterator>;
  using Bytes = iterators::transform_width<Sextets, 8, 6>;
  text = text.substr(0, text.find_last_not_of('=') + 1);
  if (text.size() % 4 == 1 || text.find('=') != text.npos) return std::nullopt;
  std::vector<std::uint8_t> bytes(text.size() * 3 / 4);
  try {
    Bytes next(text.begin());
    for (std::uint8_t& byte : bytes) {
      byte = static_cast<std::uint8_t>(*next);
      ++next;
    }
  } catch (const iterators::dataflow_exception&) {
    return std::nullopt;
  }
  return bytes;
}

}  // namespace tensorlaws::detail
