#include "adapters/kernel/guarded_buffer.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <new>

namespace tensorlaws::detail {
namespace {

constexpr std::size_t guard_bytes = std::size_t{1} << 24;
constexpr std::size_t boundary = 4096;

std::size_t rounded_up(std::size_t number, std::size_t unit) {
  return (number + unit - 1) / unit * unit;
}

}  // namespace

GuardedBuffer::GuardedBuffer(std::size_t bytes, std::size_t origin)
    : bytes_(bytes), origin_(origin), usable_(rounded_up(bytes + 3 * boundary, getpagesize())) {
  void* whole =
      mmap(nullptr, usable_ + 2 * guard_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (whole == MAP_FAILED) throw std::bad_alloc();
  start_ = static_cast<std::byte*>(whole) + guard_bytes;
  if (mprotect(start_, usable_, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
}

GuardedBuffer::~GuardedBuffer() { munmap(start_ - guard_bytes, usable_ + 2 * guard_bytes); }

std::byte* GuardedBuffer::place(Placement placement, std::size_t alignment, unsigned noise) {
  switch (placement.anchor) {
    case Placement::Anchor::middle:
      pointer_ = rounded_up(origin_ + 512, boundary) + placement.skew;
      break;
    case Placement::Anchor::after_guard:
      pointer_ = rounded_up(origin_, alignment);
      break;
    case Placement::Anchor::before_guard:
      pointer_ = (usable_ - (bytes_ - origin_)) / alignment * alignment;
      break;
  }
  // Odd bytes in one buffer and even in the other, so that a gap which is copied always shows.
  for (std::size_t at = 0; at < usable_; at += 8) {
    const std::uint64_t word = ((at + 1) * 0x9e3779b97f4a7c15 & 0xfefefefefefefefe) |
                               0x8080808080808080 | (noise % 2) * 0x0101010101010101ULL;
    std::memcpy(start_ + at, &word, sizeof word);
  }
  return start_ + pointer_;
}

void GuardedBuffer::seal() { sealed_.assign(start_, start_ + usable_); }

std::optional<std::ptrdiff_t> GuardedBuffer::first_change() const {
  if (std::memcmp(sealed_.data(), start_, usable_) == 0) return std::nullopt;
  return std::mismatch(sealed_.begin(), sealed_.end(), start_).second - (start_ + pointer_);
}

}  // namespace tensorlaws::detail
