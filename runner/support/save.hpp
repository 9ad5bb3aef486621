#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Each function writes a whole file or none, and throws `std::system_error` when it cannot.
namespace tensorlaws::detail {

/// Saves `text` as a .json file in `folder`, which is made if need be. The name comes from `stem`
/// and the text, so saving a case twice gives one file, and no other case is ever overwritten.
std::filesystem::path save_case(const std::filesystem::path& folder, std::string_view stem,
                                const std::string& text);

/// Eight hexadecimal digits.
std::string digest_of(std::string_view text);

/// Replaces the file at `path`, or the one that it links to. A device, a pipe or our own output is
/// written to.
void replace_file(const std::filesystem::path& path, const std::string& text);

/// Whether `replace_file` would add to what `path` has been given, and so may be called only once.
bool is_stream(const std::filesystem::path& path);

/// Empty if the file cannot be read.
std::string contents_of(const std::filesystem::path& path);

/// A new folder, which is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace tensorlaws::detail
