#pragma once

#include <filesystem>
#include <optional>

namespace genz {

/// This process's cgroup CPU quota in cores, rounded up, as set by `docker --cpus` or systemd's
/// `CPUQuota`. Empty if there is no limit. `root` holds /proc and /sys.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace genz
