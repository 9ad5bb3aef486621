#pragma once

#include <cstddef>
#include <memory>

#include <tensorlaws/core/dtype.hpp>

namespace tensorlaws::detail {

/// The cells of a huge input. They take a few MB however many they are, since the same pages are
/// mapped over and over. A page that is written to becomes a copy of its own.
class CyclingBuffer {
 public:
  /// `turn` is repeated to fill `bytes`. Throws `std::bad_alloc`.
  CyclingBuffer(const Elements& turn, std::size_t bytes);

  const void* data() const { return start_.get(); }

  /// Until they are read again, its pages no longer count toward the size of the process. Any
  /// write is lost.
  void unload();

 private:
  std::size_t bytes_;
  std::shared_ptr<std::byte> start_;
};

}  // namespace tensorlaws::detail
