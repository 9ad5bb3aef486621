#pragma once

#include <sys/types.h>

#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "runner/protocol/channel.hpp"
#include "runner/support/descriptor.hpp"

namespace tensorlaws::detail {

/// A command of the user's, on its standard input and output. It joins our process group, and so
/// ends with it. Its other output becomes ours. Whoever started us keeps the deadlines.
class ShellChannel final : public Channel {
 public:
  /// Each line is also added to the file `trace`, unless that is empty.
  ShellChannel(const std::string& command, const std::string& trace);

  std::string ask(const std::string& request, std::size_t longest) override;

 private:
  std::optional<std::string> take_answer(std::size_t longest);
  void wait_for_either(std::string_view& unsent);
  void record(char mark, std::string_view line);

  pid_t pid_ = 0;
  Descriptor requests_;
  Descriptor answers_;
  std::ofstream trace_;
  std::string received_;
  /// How much of `received_` is known to hold no newline.
  std::size_t searched_ = 0;
};

}  // namespace tensorlaws::detail
