#include "python_peer.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "turns.hpp"

namespace tensorlaws::bench {
namespace {

void require(bool succeeded, const char* call) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

}  // namespace

SharedBuffers::SharedBuffers(Int cells) : descriptor_(memfd_create("cells", 0)) {
  require(descriptor_ >= 0, "memfd_create");
  const std::size_t page = sysconf(_SC_PAGESIZE) / sizeof(F32);
  const std::size_t count = 2 * page * ((cells + margin) / page + 1);
  require(ftruncate(descriptor_, static_cast<off_t>(count * sizeof(F32))) == 0, "ftruncate");
  void* memory = mmap(nullptr, count * sizeof(F32), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_POPULATE, descriptor_, 0);
  require(memory != MAP_FAILED, "mmap");
  all_ = {static_cast<F32*>(memory), count};
}

SharedBuffers::~SharedBuffers() {
  munmap(all_.data(), all_.size_bytes());
  close(descriptor_);
}

PythonPeer::PythonPeer(const std::string& library, const std::string& interpreter,
                       const SharedBuffers& buffers)
    : buffers_(buffers) {
  std::array<int, 2> requests{}, replies{};
  require(pipe2(requests.data(), O_CLOEXEC) == 0 && pipe2(replies.data(), O_CLOEXEC) == 0, "pipe");
  const std::string descriptor = std::to_string(buffers.descriptor());
  child_ = fork();
  require(child_ >= 0, "fork");
  if (child_ == 0) {
    dup2(requests[0], STDIN_FILENO);
    dup2(replies[1], STDOUT_FILENO);
    execlp(interpreter.c_str(), interpreter.c_str(), PEERS_SCRIPT, library.c_str(),
           descriptor.c_str(), nullptr);
    std::perror(interpreter.c_str());
    _exit(127);
  }
  close(requests[0]);
  close(replies[1]);
  requests_ = fdopen(requests[1], "w");
  replies_ = fdopen(replies[0], "r");
  version_ = read_line();
}

PythonPeer::~PythonPeer() {
  std::fclose(requests_);
  std::fclose(replies_);
  waitpid(child_, nullptr, 0);
}

std::optional<double> PythonPeer::time(const StridedCopy& copy, Int repeats) {
  const auto view = [&](const F32* cells, const Layout& layout) {
    return nlohmann::json{{"dims", copy.dims},
                          {"strides", layout.strides},
                          {"offset", buffers_.place_of(cells) + layout.offset}};
  };
  const nlohmann::json request{{"in", view(buffers_.in().data(), copy.in)},
                               {"out", view(buffers_.out().data(), copy.out)},
                               {"repeats", repeats},
                               {"warm_up_seconds", warm_up_seconds}};
  const nlohmann::json reply = ask(request);
  return reply.is_null() ? std::nullopt : std::optional(reply.get<double>());
}

nlohmann::json PythonPeer::ask(const nlohmann::json& request) {
  std::fprintf(requests_, "%s\n", request.dump().c_str());
  std::fflush(requests_);
  return nlohmann::json::parse(read_line());
}

std::string PythonPeer::read_line() {
  std::string line;
  for (int letter = 0; (letter = std::fgetc(replies_)) != '\n';) {
    if (letter == EOF) throw std::runtime_error("a Python peer ended without an answer");
    line += static_cast<char>(letter);
  }
  return line;
}

}  // namespace tensorlaws::bench
