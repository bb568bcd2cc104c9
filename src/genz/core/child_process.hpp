#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

namespace genz {

/// Runs `job` in a forked copy of this process, for library calls that cannot be interrupted.
/// Gives its bytes, or nothing if it fails, is still running at `deadline`, or takes `memory`
/// bytes more than this process has.
std::optional<std::string> run_bounded(const std::function<std::string()>& job,
                                       std::chrono::steady_clock::time_point deadline,
                                       std::size_t memory);

}  // namespace genz
