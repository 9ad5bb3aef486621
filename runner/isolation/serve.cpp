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

void ServedBatch::append(std::span<const std::byte> bytes) const {
  const std::size_t results_at = wire::batch_offset + std::span(words).size_bytes();
  wire::write_at(wire::shared_fd, results_at + header.trace_bytes, bytes);
  header.trace_bytes += std::ssize(bytes);
}

void serve_batches(const Declaration& declaration,
                   const std::function<void(const ServedBatch&)>& run) {
  for (const int fd : {wire::control_fd, wire::shared_fd}) fcntl(fd, F_SETFD, FD_CLOEXEC);
  const auto header = wire::map_header(wire::shared_fd);
  // What was printed before a crash must not be left in a buffer.
  std::fflush(nullptr);
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  dprintf(wire::control_fd, "%s\n", handshake_of(declaration).c_str());

  wire::Words batch;
  std::size_t bytes = 0;
  while (TEMP_FAILURE_RETRY(read(wire::control_fd, &bytes, sizeof bytes)) == sizeof bytes &&
         bytes > 0) {
    wire::read_at(wire::shared_fd, wire::batch_offset, bytes, batch);
    run({batch, *header});
    if (write(wire::control_fd, "", 1) != 1) break;
  }
}

void serve(Subject& subject) {
  wire::Words results;
  serve_batches(subject.declaration(), [&](const ServedBatch& batch) {
    wire::Cursor cursor = batch.words;
    const Profile profile = wire::take_profile(cursor);
    for (; !cursor.empty(); ++batch.header.cases_done) {
      const Trial trial = wire::take_trial(cursor);
      results.clear();
      wire::put(results,
                subject.run(trial.program, trial.forecasts, profile, batch.header.progress));
      batch.append(std::as_bytes(std::span(results)));
    }
  });
}

}  // namespace tensorlaws::detail
