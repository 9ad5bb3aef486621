#include "runner/isolation/serve.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "runner/isolation/handshake.hpp"
#include "runner/isolation/wire.hpp"

namespace tensorlaws::detail {

const std::optional<std::string>& child_brief() {
  static const auto brief = []() -> std::optional<std::string> {
    const char* text = std::getenv(wire::child_variable);
    if (!text) return std::nullopt;
    std::string copy = text;
    // A program that the subject starts is no child.
    unsetenv(wire::child_variable);
    return copy;
  }();
  return brief;
}

void serve(Subject& subject) {
  for (const int fd : {wire::control_fd, wire::shared_fd}) fcntl(fd, F_SETFD, FD_CLOEXEC);
  const auto header = wire::map_header(wire::shared_fd);
  // What was printed before a crash must not be left in a buffer.
  std::fflush(nullptr);
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  dprintf(wire::control_fd, "%s\n", handshake_of(subject.declaration()).c_str());

  wire::Words batch;
  wire::Words results;

  std::size_t bytes = 0;
  while (TEMP_FAILURE_RETRY(read(wire::control_fd, &bytes, sizeof bytes)) == sizeof bytes &&
         bytes > 0) {
    wire::read_at(wire::shared_fd, wire::batch_offset, bytes, batch);
    wire::Cursor cursor = batch;
    const Profile profile = wire::take_profile(cursor);
    for (; !cursor.empty(); ++header->cases_done) {
      const Trial trial = wire::take_trial(cursor);
      results.clear();
      wire::put(results, subject.run(trial.program, trial.forecasts, profile, header->progress));
      wire::write_at(wire::shared_fd, wire::batch_offset + bytes + header->trace_bytes, results);
      header->trace_bytes += static_cast<Int>(std::span(results).size_bytes());
    }
    if (write(wire::control_fd, "", 1) != 1) break;
  }
}

}  // namespace tensorlaws::detail
