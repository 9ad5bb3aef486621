#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdio>
#include <optional>
#include <span>
#include <string>

#include <nlohmann/json.hpp>

#include "workloads.hpp"

namespace tensorlaws::bench {

/// An input and an output in memory that child processes inherit, so that every library is timed
/// on the same pages. Each starts 16 bytes past a page, as a large `std::vector` does.
class SharedBuffers {
 public:
  explicit SharedBuffers(Int cells);
  SharedBuffers(const SharedBuffers&) = delete;
  SharedBuffers& operator=(const SharedBuffers&) = delete;
  ~SharedBuffers();

  std::span<F32> in() const { return all_.subspan(margin, all_.size() / 2 - margin); }
  std::span<F32> out() const { return all_.subspan(all_.size() / 2 + margin); }
  int descriptor() const { return descriptor_; }
  /// The place of a cell in the file behind `descriptor`, in cells.
  Int place_of(const F32* cell) const { return cell - all_.data(); }

 private:
  static constexpr std::size_t margin = 4;
  int descriptor_;
  std::span<F32> all_;
};

/// peers.py in a child process, which copies with one library when asked and times itself.
class PythonPeer {
 public:
  PythonPeer(const std::string& library, const std::string& interpreter,
             const SharedBuffers& buffers);
  PythonPeer(const PythonPeer&) = delete;
  PythonPeer& operator=(const PythonPeer&) = delete;
  ~PythonPeer();

  const std::string& version() const { return version_; }

  /// The seconds of `repeats` copies after untimed ones, if the library can make this copy.
  std::optional<double> time(const StridedCopy& copy, Int repeats);

  /// Sends one request, as peers.py describes them, and gives the answer.
  nlohmann::json ask(const nlohmann::json& request);

 private:
  std::string read_line();

  const SharedBuffers& buffers_;
  pid_t child_ = 0;
  std::FILE* requests_ = nullptr;
  std::FILE* replies_ = nullptr;
  std::string version_;
};

}  // namespace tensorlaws::bench
