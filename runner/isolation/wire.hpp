#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <boost/core/noinit_adaptor.hpp>

#include "runner/model/forecaster.hpp"

// How the runner talks to a child process. It is private, and sdk/python/tensorlaws/_wire.py
// speaks it too.
//
// The child writes one line of JSON to the control socket: its declaration, or an error. Then, for
// each batch, the runner writes a profile and trials to the shared file, and sends their length.
// The child appends each trace as soon as it has it, so that a crash loses none, and sends one
// byte at the end. A negative length is that of a pytest item's description: the child moves on to
// that item, and declares itself again. A length of 0 ends it.
namespace tensorlaws::detail::wire {

/// It goes up with any change here, since the Python side is a file that can go astray.
inline constexpr int version = 10;

inline constexpr int control_fd = 3;
inline constexpr int shared_fd = 4;

/// Its presence makes a process a child.
inline constexpr const char* child_variable = "TENSORLAWS_CHILD";

/// Under pytest, it describes the item that a child starts in.
inline constexpr const char* item_variable = "TENSORLAWS_ITEM";

/// What a child prints as it ends, before each failure of its test's teardown.
inline constexpr std::string_view teardown_mark = "A teardown failed where the cases ran: ";

/// The start of the shared file, which both processes map.
struct Header {
  std::atomic<std::int64_t> cases_done;
  std::atomic<std::int64_t> trace_bytes;
  Progress progress;
};

inline constexpr std::size_t batch_offset = 4096;

static_assert(sizeof(Header) <= batch_offset);

std::shared_ptr<Header> map_header(int fd);

/// New words are not zeroed, since cells are about to fill them.
using Words = std::vector<std::int64_t, boost::noinit_adaptor<std::allocator<std::int64_t>>>;

/// What is left to decode. Running past its end throws `std::out_of_range`.
using Cursor = std::span<const std::int64_t>;

void put(Words& words, const Profile& profile);
/// `allowance` goes with each oversized step: see `Forecast`. Python gets elements, and our own
/// code gets cells and their encoding.
void put(Words& words, const Trial& trial, Language reader = Language::cpp, Int allowance = 0);
void put(Words& words, const Trace& trace);
Profile take_profile(Cursor& cursor);
Trial take_trial(Cursor& cursor);
Trace take_trace(Cursor& cursor);

/// A kernel check sends lines of text, in place of trials and traces: see
/// runner/kernel/journal.hpp.
void put_lines(Words& words, std::string_view lines);
std::string_view text_of(const Words& words);

/// Whole reads and writes of the shared file, which throw `std::system_error`.
void write_at(int fd, std::size_t offset, std::span<const std::byte> bytes);
void read_at(int fd, std::size_t offset, std::size_t bytes, Words& words);

}  // namespace tensorlaws::detail::wire
