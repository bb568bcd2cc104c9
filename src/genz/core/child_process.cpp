#include "genz/core/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <format>
#include <fstream>
#include <system_error>

namespace genz {
namespace {

std::size_t resident_bytes(pid_t process) {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::ifstream(std::format("/proc/{}/statm", process)) >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

/// What the child sends first. Its exit status is no guide: that is lost where the program ignores
/// SIGCHLD, or reaps its children itself.
struct Header {
  std::size_t size;  ///< of the bytes that follow
  bool failed;       ///< they are the message of an exception
};

/// _exit leaves the parent's buffers and temporary files alone.
[[noreturn]] void serve(const std::function<std::string()>& job, int output) try {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  Header header{};
  std::string bytes;
  try {
    bytes = job();
  } catch (const std::exception& error) {
    bytes = error.what();
    header.failed = true;
  }
  header.size = bytes.size();
  std::FILE* stream = fdopen(output, "w");
  std::fwrite(&header, sizeof header, 1, stream);
  std::fwrite(bytes.data(), 1, bytes.size(), stream);
  _exit(std::fflush(stream) == 0 ? 0 : 1);
} catch (...) {
  _exit(1);
}

std::string unpack(std::string bytes) {
  Header header{};
  std::memcpy(&header, bytes.data(), std::min(sizeof header, bytes.size()));
  if (bytes.size() != sizeof header + header.size)
    throw ChildFailure("its process ended before it had finished");
  bytes.erase(0, sizeof header);
  if (header.failed) throw ChildFailure(bytes);
  return bytes;
}

}  // namespace

std::optional<std::string> run_bounded(const std::function<std::string()>& job,
                                       std::chrono::steady_clock::time_point deadline,
                                       std::size_t memory) {
  std::array<int, 2> ends{};
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) serve(job, ends[1]);
  close(ends[1]);

  const std::size_t ceiling = resident_bytes(getpid()) + memory;
  std::string bytes;
  std::array<char, 1 << 16> block{};
  ssize_t count = -1;
  while (count != 0 && std::chrono::steady_clock::now() < deadline &&
         resident_bytes(child) < ceiling) {
    pollfd readable{ends[0], POLLIN, 0};
    count = poll(&readable, 1, 20) > 0 ? read(ends[0], block.data(), block.size()) : -1;
    if (count > 0) bytes.append(block.data(), count);
  }
  close(ends[0]);
  if (count != 0) kill(child, SIGKILL);
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  if (count != 0) return std::nullopt;
  return unpack(std::move(bytes));
}

}  // namespace genz
