#pragma once

#include <cstddef>
#include <istream>
#include <optional>
#include <vector>

#include "runner/support/json.hpp"

namespace tensorlaws::detail {

/// Reads JSON objects that stand one after another, or in one list, and holds one at a time.
///
/// Unlike a plain parse it refuses a repeated key, keeps the sign of -0, reads 2.0 as exactly the
/// integer 2, and stops at its limits before it allocates.
class JsonStream {
 public:
  /// What one object may hold.
  struct Allowance {
    /// Integers and flags, of which an index list or a mask may have one for each cell.
    std::size_t integers;
    std::size_t other_values;
  };

  JsonStream(std::istream& in, Allowance allowance) : bytes_(*in.rdbuf()), allowance_(allowance) {}

  struct Document {
    Json json;
    std::size_t line = 1;
    /// The line of each object that stands in a list of the document's: its steps.
    std::vector<std::size_t> item_lines;
  };

  /// The next object, or nothing at the end. Throws `BadValue`.
  std::optional<Document> next();

  /// Where reading has reached.
  std::size_t line() const { return line_; }
  std::size_t column() const { return column_; }

 private:
  class Bytes;
  class Builder;

  int peek() { return bytes_.sgetc(); }
  void advance();
  void skip_blanks();

  std::streambuf& bytes_;
  Allowance allowance_;
  std::size_t line_ = 1;
  std::size_t column_ = 0;
  std::size_t bytes_left_ = 0;
  int last_byte_ = 0;
  bool ran_out_ = false;
  bool in_list_ = false;
};

}  // namespace tensorlaws::detail
