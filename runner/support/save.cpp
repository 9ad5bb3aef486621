#include "runner/support/save.hpp"

#include <fcntl.h>

#include <fstream>
#include <random>
#include <sstream>

#include <fmt/format.h>

#include <tensorlaws/core/values.hpp>

#include <optional>
#include "runner/support/descriptor.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

namespace fs = std::filesystem;

void write_all(const Descriptor& file, std::string_view text) {
  while (!text.empty())
    text.remove_prefix(checked(write(file.get(), text.data(), text.size()), "write"));
}

/// A complete file under a hidden name, which is removed unless it is renamed.
class Staged {
 public:
  Staged(const fs::path& folder, const std::string& text)
      : path_(folder / fmt::format(".tensorlaws-{:08x}.tmp", std::random_device()())) {
    const Descriptor file(
        checked(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), "open"));
    try {
      write_all(file, text);
      checked(fsync(file.get()), "write");
    } catch (...) {
      unlink(path_.c_str());
      throw;
    }
  }
  Staged(const Staged&) = delete;
  Staged& operator=(const Staged&) = delete;
  ~Staged() { unlink(path_.c_str()); }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

std::optional<int> own_output_at(const fs::path& path) {
  for (const int fd : {STDOUT_FILENO, STDERR_FILENO}) {
    if (std::error_code other; fs::equivalent(path, fmt::format("/dev/fd/{}", fd), other))
      return fd;
  }
  return std::nullopt;
}

}  // namespace

std::string digest_of(std::string_view text) {
  std::uint64_t digest = 0;
  for (const char byte : text) digest = scramble(digest + static_cast<unsigned char>(byte));
  return fmt::format("{:08x}", digest >> 32);
}

fs::path save_case(const fs::path& folder, std::string_view stem, const std::string& text) {
  fs::create_directories(folder);
  const Staged staged(folder, text);
  for (std::string digest = digest_of(text);; digest = digest_of(digest)) {
    fs::path path = folder / fmt::format("{}-{}.json", file_name_part(stem), digest);
    // Unlike a rename, a link never replaces a file.
    if (link(staged.path().c_str(), path.c_str()) == 0) return path;
    if (errno != EEXIST) checked(-1, "link");
    if (contents_of(path) == text) return path;
  }
}

std::string contents_of(const fs::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

ScratchFolder::ScratchFolder() : path_(fs::temp_directory_path() / "tensorlaws-XXXXXX") {
  checked(mkdtemp(path_.data()) ? 0 : -1, "mkdtemp");
}

ScratchFolder::~ScratchFolder() {
  std::error_code stays;
  fs::remove_all(path_, stays);
}

bool is_stream(const fs::path& path) {
  return own_output_at(path) || (fs::exists(path) && !fs::is_regular_file(path));
}

void replace_file(const fs::path& path, const std::string& text) {
  // Standard output may be a log, which must keep what it holds.
  if (const auto fd = own_output_at(path))
    return write_all(Descriptor(checked(dup(*fd), "dup")), text);
  if (is_stream(path)) {
    return write_all(Descriptor(checked(open(path.c_str(), O_WRONLY), "open")), text);
  }
  const fs::path file = fs::weakly_canonical(path);
  const Staged staged(file.parent_path(), text);
  fs::rename(staged.path(), file);
}

}  // namespace tensorlaws::detail
