#include "runner/cases/json_stream.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t deepest = 32;
constexpr std::size_t most_keys = 64;
constexpr std::size_t bytes_per_value = 24;
constexpr std::size_t longest_token = 1 << 20;
constexpr int end_of_file = std::char_traits<char>::eof();

/// The integer that a JSON number with a point or an exponent is exactly, if it is one. A double
/// would round 9007199254740993.0, and take 2.00000000000000001 for 2.
std::optional<Int> exact_integer(std::string text) {
  int exponent = 0;
  if (const auto e = text.find_first_of("eE"); e != std::string::npos) {
    const char* first = text.data() + e + (text[e + 1] == '+' ? 2 : 1);
    if (std::from_chars(first, text.data() + text.size(), exponent).ec != std::errc()) return {};
    text.resize(e);
  }
  Int shift = exponent;
  if (const auto point = text.find('.'); point != std::string::npos) {
    shift -= static_cast<Int>(text.size() - point - 1);
    text.erase(point, 1);
  }
  if (text.find_first_not_of("-0") == std::string::npos) return 0;
  for (; shift < 0 && text.ends_with('0'); ++shift) text.pop_back();
  if (shift < 0 || shift > 19) return {};
  text.append(shift, '0');
  Int integer = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), integer).ec != std::errc()) return {};
  return integer;
}

}  // namespace

/// The stream as the iterator that the parser takes.
class JsonStream::Bytes {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  explicit Bytes(JsonStream& stream) : stream_(&stream) {}

  char operator*() const { return static_cast<char>(stream_->peek()); }
  Bytes& operator++() {
    stream_->advance();
    return *this;
  }
  /// Only ever compared with the end.
  bool operator==(const Bytes& /*end*/) const {
    return stream_->ran_out_ = stream_->peek() == end_of_file;
  }

 private:
  JsonStream* stream_;
};

class JsonStream::Builder : public Json::json_sax_t {
 public:
  Builder(JsonStream& stream, Document& document) : stream_(stream), document_(document) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool flag) override { return add(flag); }
  /// The parser calls this for negative numbers only, so 0 here was written -0.
  bool number_integer(Int number) override { return number == 0 ? add(-0.0) : add(number); }
  bool number_unsigned(std::uint64_t number) override { return add(number); }
  bool number_float(double number, const std::string& text) override {
    const auto integer = number == 0 && std::signbit(number) ? std::nullopt : exact_integer(text);
    return integer ? add(*integer) : add(number);
  }
  bool string(std::string& text) override { return add(text); }
  bool binary(Json::binary_t& /*bytes*/) override { return false; }

  bool start_object(std::size_t /*size*/) override {
    if (open_.size() == 2 && open_.back()->is_array())
      document_.item_lines.push_back(stream_.line_);
    return open(Json::object());
  }
  bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
  bool end_object() override { return end_array(); }
  bool end_array() override {
    open_.pop_back();
    return true;
  }

  bool key(std::string& name) override {
    if (open_.back()->contains(name)) throw BadValue("the key " + in_quotes(name) + " is repeated");
    if (open_.back()->size() == most_keys) {
      throw BadValue(fmt::format("an object is past the limit of {} keys", most_keys));
    }
    spend(name.size());
    key_ = name;
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    std::string_view what = error.what();
    const auto says = [&](std::string_view words) { return what.find(words) != what.npos; };
    if (says("UTF-8") || stream_.last_byte_ == 0) throw BadValue("the file is not UTF-8");
    if (stream_.ran_out_) throw BadValue("the file is cut short");
    if (says("invalid") && (stream_.last_byte_ == 'N' || stream_.last_byte_ == 'I')) {
      throw BadValue(R"(JSON has no NaN or Infinity: write the bits, such as "0x7fc00000")");
    }
    // The parser's own place is within this document, and what it last read may be a megabyte.
    what.remove_prefix(what.find(says(": syntax") ? ": " : "] ") + 2);
    throw BadValue("not JSON: " + printable(what.substr(0, 200)));
  }

 private:
  /// Counts one value against the limits. A long string counts as several.
  void spend(std::size_t bytes) {
    spent_ += 1 + bytes / bytes_per_value;
    if (spent_ > stream_.allowance_.other_values) {
      throw BadValue(
          fmt::format("a case is past the limit of {} values, where an object or a long string "
                      "counts as several",
                      stream_.allowance_.other_values));
    }
    stream_.bytes_left_ = longest_token;
  }

  Json& place(Json value) {
    if (!value.is_number_integer() && !value.is_boolean()) {
      spend(value.is_string() ? value.get_ref<const std::string&>().size() : 0);
    } else if (++integers_ > stream_.allowance_.integers) {
      throw BadValue(fmt::format("a case is past the limit of {} integers and flags",
                                 stream_.allowance_.integers));
    }
    stream_.bytes_left_ = longest_token;
    if (open_.empty()) return document_.json = std::move(value);
    if (open_.back()->is_array()) return open_.back()->emplace_back(std::move(value));
    return (*open_.back())[key_] = std::move(value);
  }

  bool add(Json value) {
    place(std::move(value));
    return true;
  }

  bool open(Json container) {
    if (open_.size() == deepest) {
      throw BadValue(fmt::format("the nesting is past the limit of {} levels", deepest));
    }
    // An ordered object copies its values when it grows, and they may be most of the memory.
    if (container.is_object()) {
      const std::size_t room = open_.empty() ? most_keys : 8;
      container.get_ref<Json::object_t&>().reserve(room);
      spend(room * bytes_per_value);
    }
    open_.push_back(&place(std::move(container)));
    return true;
  }

  JsonStream& stream_;
  Document& document_;
  std::vector<Json*> open_;
  std::string key_;
  std::size_t integers_ = 0;
  std::size_t spent_ = 0;
};

void JsonStream::advance() {
  if (bytes_left_-- == 0) {
    throw BadValue(
        fmt::format("a string, number or gap is past the limit of {} bytes", longest_token));
  }
  last_byte_ = bytes_.sbumpc();
  ++column_;
  if (last_byte_ == '\n') {
    ++line_;
    column_ = 0;
  }
}

void JsonStream::skip_blanks() {
  bytes_left_ = longest_token;
  while (true) {
    // A byte-order mark may also stand between cases, where two files were joined.
    if (peek() == 0xef) {
      for (const int byte : {0xef, 0xbb, 0xbf}) {
        if (peek() != byte) throw BadValue("the file is not UTF-8");
        advance();
      }
    } else if (peek() == ' ' || peek() == '\t' || peek() == '\r' || peek() == '\n') {
      advance();
    } else {
      return;
    }
  }
}

std::optional<JsonStream::Document> JsonStream::next() {
  const auto skip = [&](char mark) {
    skip_blanks();
    if (peek() != mark) return false;
    advance();
    skip_blanks();
    return true;
  };
  while (true) {
    if (last_byte_ == '}') skip(',');
    if (in_list_ && skip(']')) {
      in_list_ = false;
    } else if (!in_list_ && skip('[')) {
      in_list_ = true;
    } else {
      break;
    }
  }
  if (peek() == end_of_file) {
    if (in_list_) throw BadValue("the file is cut short");
    return std::nullopt;
  }
  if (peek() != '{') {
    const int byte = peek();
    advance();
    if (byte == 0 || byte >= 0x80) throw BadValue("the file is not UTF-8 JSON");
    throw BadValue("a case is a JSON object, and cannot start with " +
                   in_quotes(std::string(1, static_cast<char>(byte))));
  }
  Document document{{}, line_, {}};
  Builder builder(*this, document);
  Json::sax_parse(Bytes(*this), Bytes(*this), &builder, Json::input_format_t::json, false);
  return document;
}

}  // namespace tensorlaws::detail
