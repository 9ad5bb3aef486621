// Feeds arbitrary lines to the protocol as a worker's answers. Each must give a verdict or a
// `UsageError`, and a report must be printable.

#include <cstdint>
#include <cstdlib>
#include <sstream>

#include "runner/explain/report.hpp"
#include "runner/protocol/protocol_subject.hpp"
#include "runner/search/replay.hpp"

namespace tensorlaws::detail {
namespace {

constexpr const char* program = R"({"format": "tensorlaws/1", "dtype": "c64", "steps": [
    {"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
    {"op": "read", "in": "a", "at": [1]},
    {"op": "flip", "in": "a", "out": "b", "axis": 1}]})";

class Lines final : public Channel {
 public:
  explicit Lines(const std::string& text) : lines_(text) {}

  std::string ask(const std::string& /*request*/, std::size_t /*longest*/) override {
    std::string line;
    if (!std::getline(lines_, line)) throw Ended{};
    return line;
  }

 private:
  std::istringstream lines_;
};

void answer_with(const std::string& text) {
  Lines lines(text);
  Harness harness({.name = "fuzzed", .subject = protocol_subject(lines)}, {});
  std::istringstream file(program);
  read_cases(file, "the program", 16, [&](const Case& one) {
    const auto [trial, profile, verdict] = replay(harness, one);
    if (!verdict.failure) return;
    if (explanation(trial, *verdict.failure, Language::json, "").find('\x1b') != std::string::npos)
      std::abort();
  });
}

}  // namespace
}  // namespace tensorlaws::detail

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tensorlaws::detail;
  try {
    answer_with(std::string(data, data + size));
  } catch (const UsageError&) {
    return 0;
  } catch (const Ended&) {
    return 0;
  }
  return 0;
}
