#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <tensorlaws/core/limits.hpp>

namespace tensorlaws::detail {

/// Address space in which only the pages that hold cells are open. A touch of any other is caught
/// and noted, and the kernel goes on. So a stray access is reported with its place, costs no
/// process, and 2^32 elements cost no memory. Places are bytes from `start()`.
class GuardedMemory {
 public:
  /// What lies around and between the cells, over and over.
  using Filler = std::array<std::byte, 64>;
  using Window = std::pair<Int, Int>;

  /// Reserves `size` bytes, and `reach` more on each side. Throws `std::bad_alloc`.
  GuardedMemory(Int size, Int reach, const Filler& filler);
  GuardedMemory(const GuardedMemory&) = delete;
  GuardedMemory& operator=(const GuardedMemory&) = delete;
  ~GuardedMemory();

  static Int page_size();

  /// Starts to catch, and forgets earlier touches. Past some tens of megabytes of them the process
  /// dies. If they lay inside a tensor, `on_sweep` is called first, from the signal handler.
  static void watch(void (*on_sweep)());

  std::byte* start() const { return start_; }
  const Filler& filler() const { return filler_; }
  const std::vector<Window>& windows() const { return windows_; }

  /// Opens and fills the pages that hold those bytes. Each call is for later bytes than the last.
  void open(Int first, Int end);

  /// Puts the filler back.
  void erase(Int first, Int count);

  /// The first byte that is not the filler.
  std::optional<Int> first_change() const;

  /// The first touch of a page that is outside the `size` bytes.
  std::optional<Int> first_touch_outside() const;

 private:
  friend struct TouchCatcher;

  bool holds(const std::byte* address) const;
  bool open_pages(Int first, Int end);
  std::optional<Int> change_in(Int first, Int end) const;
  std::optional<Int> first_change_in_a_closed_page() const;
  Int page_of(Int place) const { return place & -page_size(); }

  Int size_;
  Int reach_;
  Filler filler_;
  std::byte* start_;
  std::vector<Window> windows_;
  GuardedMemory* older_;
};

}  // namespace tensorlaws::detail
