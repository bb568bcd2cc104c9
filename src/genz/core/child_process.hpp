#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

namespace genz {

/// A job threw an exception with this message, or its process died.
class ChildFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs `job` in a forked copy of this process, for library calls that cannot be interrupted.
/// Gives its bytes, or nothing if it is still running at `deadline`, or takes `memory` bytes more
/// than this process has. Throws ChildFailure if it fails.
std::optional<std::string> run_bounded(const std::function<std::string()>& job,
                                       std::chrono::steady_clock::time_point deadline,
                                       std::size_t memory);

}  // namespace genz
