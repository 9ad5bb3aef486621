#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tensorlaws::detail {

/// Where a kernel's elements lie in a buffer.
struct Placement {
  enum class Anchor { middle, after_guard, before_guard };
  Anchor anchor = Anchor::middle;
  /// For the middle: how many bytes past a page boundary the kernel's pointer is.
  std::size_t skew = 0;
};

/// Of the inputs, and of the outputs.
using Placements = std::array<Placement, 2>;

/// The placements at which a call on so many cells is repeated. Each pointer is a multiple of
/// `step`.
std::vector<Placements> placements_for(std::size_t step, std::size_t cells);

/// "with in aligned, and out just before unreadable memory"
std::string describe(const Placements& placements);

/// Memory between two unreadable regions, in which any stray write shows.
class GuardedBuffer {
 public:
  /// For elements that span `bytes`, of which `origin` lie before the kernel's pointer.
  GuardedBuffer(std::size_t bytes, std::size_t origin);
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;
  ~GuardedBuffer();

  /// Fills the buffer with noise, and gives the kernel's pointer, a multiple of `alignment`.
  std::byte* place(Placement placement, std::size_t alignment, unsigned noise);

  /// Remembers the contents as they are now.
  void seal();

  /// The copy that `seal` made, at the kernel's pointer. Change in it what may change.
  std::byte* sealed() { return sealed_.data() + pointer_; }

  /// Throws `Misbehaved` at a change, in the words of a buffer `name` of elements of that size.
  /// `inside` says what it is to write among the elements.
  void require_untouched(std::string_view name, std::size_t size, std::string_view inside) const;

 private:
  std::size_t bytes_;
  std::size_t origin_;
  std::size_t usable_;
  std::byte* start_;
  std::size_t pointer_ = 0;
  std::vector<std::byte> sealed_;
};

}  // namespace tensorlaws::detail
