#include "sdk/cpp/kernel/guarded_buffer.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <new>

#include <fmt/format.h>

#include <tensorlaws/adapter/subject.hpp>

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

void GuardedBuffer::require_untouched(std::string_view name, std::size_t size,
                                      std::string_view inside) const {
  if (std::memcmp(sealed_.data(), start_, usable_) == 0) return;
  const Int byte =
      std::mismatch(sealed_.begin(), sealed_.end(), start_).second - (start_ + pointer_);
  const auto width = static_cast<Int>(size);
  const Int in_span = byte + static_cast<Int>(origin_);
  throw Misbehaved{fmt::format("the kernel wrote to {}[{}], {}", name,
                               (byte - (byte < 0 ? width - 1 : 0)) / width,
                               in_span < 0                           ? "before the first element"
                               : in_span >= static_cast<Int>(bytes_) ? "past the last element"
                                                                     : inside)};
}

std::vector<Placements> placements_for(std::size_t step, std::size_t cells) {
  using enum Placement::Anchor;
  const Placement aligned;
  const Placement skewed{middle, step * (1 + cells % 3) < boundary ? step * (1 + cells % 3) : 0};
  const Placement first{after_guard};
  const Placement last{before_guard};
  // Large cases are there for their counts, and would take most of the time.
  if (cells > 4'096)
    return {cells % 3 == 0   ? std::array{aligned, aligned}
            : cells % 3 == 1 ? std::array{skewed, last}
                             : std::array{last, skewed}};
  return {{aligned, aligned}, {skewed, aligned}, {aligned, skewed}, {last, last}, {first, first}};
}

std::string describe(const Placements& placements) {
  const auto words = [](Placement one) -> std::string {
    if (one.anchor == Placement::Anchor::after_guard) return "just after unreadable memory";
    if (one.anchor == Placement::Anchor::before_guard) return "just before unreadable memory";
    return one.skew == 0 ? "aligned" : fmt::format("{} bytes past alignment", one.skew);
  };
  return fmt::format("with in {}, and out {}", words(placements[0]), words(placements[1]));
}

}  // namespace tensorlaws::detail
