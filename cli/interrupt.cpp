#include "interrupt.hpp"

#include <atomic>
#include <csignal>
#include <stdexcept>

namespace genz::cli {
namespace {

std::atomic<int> deferred = 0;

}  // namespace

std::function<void()> defer_signals() {
  for (const int signal : {SIGINT, SIGTERM}) {
    const auto note = [](int received) {
      deferred = received;
      std::signal(received, SIG_DFL);
    };
    // A shell has its background jobs ignore Ctrl-C.
    if (std::signal(signal, note) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  return [] {
    if (deferred != 0) throw std::runtime_error("interrupted");
  };
}

void raise_deferred_signal() {
  if (deferred != 0) std::raise(deferred);
}

}  // namespace genz::cli
