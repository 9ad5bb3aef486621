#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include <tensorlaws/core/limits.hpp>

// Strict reading of JSON values. Only the few files that parse or print JSON include this.
namespace tensorlaws::detail {

using Json = nlohmann::ordered_json;

/// What is wrong with a value. Whoever catches it adds the file and the place.
struct BadValue : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// For text that we wrote, or that is small. It is discarded if it is not JSON.
Json parsed(std::string_view text);

/// `json` in a few words, for a message.
std::string excerpt(const Json& json);

Int to_integer(const Json& json, Int low = std::numeric_limits<Int>::min(),
               Int high = std::numeric_limits<Int>::max());
const std::string& to_text(const Json& json);
bool to_flag(const Json& json);
const Json& to_array(const Json& json, std::size_t longest);

/// Which of `names` the text `json` is.
std::size_t place_among(std::span<const std::string_view> names, const Json& json);

/// An object whose fields are read one by one, so that any left over can be refused.
class Fields {
 public:
  explicit Fields(const Json& json);

  /// Calls `read` on the field, if it is there. An error in it gains the field's name.
  template <class Read>
  bool optional(std::string_view name, Read read) {
    asked_.emplace_back(name);
    const auto field = json_.find(std::string(name));
    if (field == json_.end()) return false;
    try {
      read(*field);
    } catch (const BadValue& error) {
      throw BadValue('"' + std::string(name) + "\": " + error.what());
    }
    return true;
  }

  template <class Read>
  void required(std::string_view name, Read read) {
    if (!optional(name, read) && missing_.empty()) missing_ = name;
  }

  /// Throws for an unknown field, or else for a missing one: a misspelt key is both.
  void finish() const;

 private:
  const Json& json_;
  std::vector<std::string_view> asked_;
  std::string_view missing_;
};

}  // namespace tensorlaws::detail
