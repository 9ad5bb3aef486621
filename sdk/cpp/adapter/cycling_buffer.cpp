#include <tensorlaws/adapter/cycling_buffer.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <new>

#include "runner/support/descriptor.hpp"

namespace tensorlaws::detail {
namespace {

std::byte* mapped(void* place, std::size_t bytes, int flags, int fd) {
  void* start = mmap(place, bytes, PROT_READ | PROT_WRITE, flags | MAP_NORESERVE, fd, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  return static_cast<std::byte*>(start);
}

}  // namespace

CyclingBuffer::CyclingBuffer(const Elements& turn, std::size_t bytes)
    : bytes_(bytes),
      start_(mapped(nullptr, bytes, MAP_PRIVATE | MAP_ANONYMOUS, -1),
             [bytes](std::byte* start) { munmap(start, bytes); }) {
  // A piece is whole turns and whole pages, and large enough to keep the mappings few.
  const auto page = static_cast<std::size_t>(getpagesize());
  const std::size_t piece = std::min(bytes, turn.size() * page * (1 + (bytes >> 30)));
  Elements turns;
  while (turns.size() < piece && turns.size() < turn.size() * 256)
    turns.insert(turns.end(), turn.begin(), turn.end());
  const Descriptor file(memfd_create("tensorlaws-cycle", MFD_CLOEXEC));
  for (std::size_t written = 0; written < piece; written += turns.size()) {
    if (write(file.get(), turns.data(), turns.size()) != std::ssize(turns)) throw std::bad_alloc();
  }
  for (std::size_t offset = 0; offset < bytes; offset += piece)
    mapped(start_.get() + offset, std::min(piece, bytes - offset), MAP_PRIVATE | MAP_FIXED,
           file.get());
}

void CyclingBuffer::unload() { madvise(start_.get(), bytes_, MADV_DONTNEED); }

}  // namespace tensorlaws::detail
