#include "genz/core/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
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

/// _exit leaves the parent's buffers and temporary files alone.
[[noreturn]] void serve(const std::function<std::string()>& job, int output) try {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const std::string bytes = job();
  std::FILE* stream = fdopen(output, "w");
  const bool sent = std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size();
  _exit(sent && std::fflush(stream) == 0 ? 0 : 1);
} catch (...) {
  _exit(1);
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
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (count != 0 || status != 0) return std::nullopt;
  return bytes;
}

}  // namespace genz
