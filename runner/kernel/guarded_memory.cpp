#include "runner/kernel/guarded_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <new>
#include <span>

namespace tensorlaws::detail {

/// What the signal handler reads and writes.
struct TouchCatcher {
  static inline GuardedMemory* newest = nullptr;
  static inline std::array<std::byte*, 8192> touches{};
  static inline std::atomic<std::size_t> count = 0;
  static inline struct sigaction others{};
  static inline void (*on_sweep)() = nullptr;

  static std::span<std::byte* const> all() {
    return std::span(touches).first(std::min(count.load(), touches.size()));
  }

  static void handle(int /*signal*/, siginfo_t* info, void* /*context*/) {
    auto* address = static_cast<std::byte*>(info->si_addr);
    GuardedMemory* memory = newest;
    while (memory != nullptr && !memory->holds(address)) memory = memory->older_;
    if (memory != nullptr) {
      const Int page = memory->page_of(address - memory->start_);
      if (const std::size_t number = count++; number < touches.size()) {
        touches[number] = address;
        if (memory->open_pages(page, page + GuardedMemory::page_size())) return;
      } else if (!memory->first_touch_outside() && !memory->first_change_in_a_closed_page()) {
        on_sweep();
      }
    }
    // The fault comes again, for whoever had the signal before.
    sigaction(SIGSEGV, &others, nullptr);
    if (info->si_code <= 0) raise(SIGSEGV);
  }
};

Int GuardedMemory::page_size() {
  static const Int size = getpagesize();
  return size;
}

void GuardedMemory::watch(void (*on_sweep)()) {
  TouchCatcher::count = 0;
  TouchCatcher::on_sweep = on_sweep;
  struct sigaction ours{};
  struct sigaction before{};
  ours.sa_sigaction = TouchCatcher::handle;
  ours.sa_flags = SA_SIGINFO | SA_ONSTACK;
  // For each run, since a library may have taken the signal meanwhile.
  sigaction(SIGSEGV, &ours, &before);
  if (before.sa_sigaction != ours.sa_sigaction) TouchCatcher::others = before;
}

GuardedMemory::GuardedMemory(Int size, Int reach, const Filler& filler)
    : size_(size), reach_(reach), filler_(filler), older_(TouchCatcher::newest) {
  void* whole = mmap(nullptr, size + 2 * reach, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (whole == MAP_FAILED) throw std::bad_alloc();
  start_ = static_cast<std::byte*>(whole) + reach;
  TouchCatcher::newest = this;
}

GuardedMemory::~GuardedMemory() {
  GuardedMemory** link = &TouchCatcher::newest;
  while (*link != this) link = &(*link)->older_;
  *link = older_;
  munmap(start_ - reach_, size_ + 2 * reach_);
}

bool GuardedMemory::holds(const std::byte* address) const {
  return address >= start_ - reach_ && address < start_ + size_ + reach_;
}

bool GuardedMemory::open_pages(Int first, Int end) {
  if (mprotect(start_ + first, end - first, PROT_READ | PROT_WRITE) != 0) return false;
  for (Int at = first; at < end; at += sizeof(Filler))
    std::memcpy(start_ + at, filler_.data(), sizeof(Filler));
  return true;
}

void GuardedMemory::open(Int first, Int end) {
  first = page_of(first);
  end = page_of(end + page_size() - 1);
  const bool joins = !windows_.empty() && first <= windows_.back().second;
  if (joins) first = windows_.back().second;
  if (first >= end) return;
  if (!open_pages(first, end)) throw std::bad_alloc();
  (joins ? windows_.back() : windows_.emplace_back(first, end)).second = end;
}

void GuardedMemory::erase(Int first, Int count) {
  constexpr Int period = sizeof(Filler);
  for (Int at = first, length = 0; at < first + count; at += length) {
    const Int phase = at & (period - 1);
    length = std::min(period - phase, first + count - at);
    std::memcpy(start_ + at, &filler_[phase], length);
  }
}

std::optional<Int> GuardedMemory::change_in(Int first, Int end) const {
  for (Int at = first; at < end; at += sizeof(Filler)) {
    if (std::memcmp(start_ + at, filler_.data(), sizeof(Filler)) != 0)
      return std::mismatch(filler_.begin(), filler_.end(), start_ + at).second - start_;
  }
  return std::nullopt;
}

std::optional<Int> GuardedMemory::first_change() const {
  for (const auto& [first, end] : windows_) {
    if (const auto change = change_in(first, end)) return change;
  }
  return first_change_in_a_closed_page();
}

std::optional<Int> GuardedMemory::first_change_in_a_closed_page() const {
  for (const std::byte* address : TouchCatcher::all()) {
    if (!holds(address)) continue;
    const Int page = page_of(address - start_);
    if (const auto change = change_in(page, page + page_size())) return change;
  }
  return std::nullopt;
}

std::optional<Int> GuardedMemory::first_touch_outside() const {
  for (const std::byte* address : TouchCatcher::all()) {
    if (holds(address) && (address < start_ || address >= start_ + size_)) return address - start_;
  }
  return std::nullopt;
}

}  // namespace tensorlaws::detail
