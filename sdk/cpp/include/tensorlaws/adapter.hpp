#pragma once

#include <string>

#include <tensorlaws/adapter/slice_range.hpp>
#include <tensorlaws/core/arguments.hpp>
#include <tensorlaws/core/cells.hpp>
#include <tensorlaws/core/error.hpp>
#include <tensorlaws/core/halves.hpp>
#include <tensorlaws/core/options.hpp>
#include <tensorlaws/core/profile.hpp>

// What an adapter throws. Any other exception is a refusal with no code, except `std::bad_alloc`.
namespace tensorlaws {

/// The library refused the request, with this code of the spec's.
struct Refused {
  /// No code.
  Refused() = default;
  explicit Refused(int number) : code(number) {}
  explicit Refused(Error error) : code(static_cast<int>(error)) {}

  int code = 0;
};

/// The request is outside the library's contract. The case is skipped, and counted by `reason`.
struct Unsupported {
  std::string reason;
};

}  // namespace tensorlaws
