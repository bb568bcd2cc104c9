#pragma once

#include <filesystem>
#include <optional>

namespace genz {

/// How many cores' worth of time this process's control groups allow it, rounded up, as set by
/// `docker --cpus` or systemd's `CPUQuota`. Empty if there is no limit. `root` holds /proc and
/// /sys.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace genz
