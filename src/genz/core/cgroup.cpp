#include "genz/core/cgroup.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

namespace genz {
namespace {

namespace fs = std::filesystem;

enum class Version : bool { v1, v2 };

constexpr long unlimited = INT_MAX;

/// Whether a list such as "rw,cpu,cpuacct" has the controller that sets quotas.
bool lists_cpu(const std::string& list) {
  return (',' + list + ',').find(",cpu,") != std::string::npos;
}

/// mountinfo writes a space or a backslash in a path as a backslash and three octal digits.
fs::path unescape(std::string path) {
  for (auto at = path.find('\\'); at != std::string::npos; at = path.find('\\', at + 1)) {
    const long code = std::strtol(path.substr(at + 1, 3).c_str(), nullptr, 8);
    path.replace(at, 4, 1, static_cast<char>(code));
  }
  return path;
}

/// This process's group, from lines such as "4:cpu,cpuacct:/a/b" (v1) and "0::/a/b" (v2).
fs::path own_group(const fs::path& root, Version version) {
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(file, number, ':') &&
                                              std::getline(file, controllers, ':') &&
                                              std::getline(file, path);) {
    if (version == Version::v2 ? number == "0" : lists_cpu(controllers)) return path;
  }
  return {};
}

/// One group's own limit. Having none reads as -1 in v1, and as "max" or a missing file in v2.
long limit_of(const fs::path& group, Version version) {
  long quota = 0;
  long period = 0;
  if (version == Version::v2) {
    std::ifstream(group / "cpu.max") >> quota >> period;
  } else {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? (quota - 1) / period + 1 : unlimited;
}

}  // namespace

std::optional<int> cpu_quota(const fs::path& root) {
  long cores = unlimited;
  std::ifstream mounts(root / "proc/self/mountinfo");
  // A line is "id parent device top mount-point options [tags] - type source options".
  for (std::string line; std::getline(mounts, line);) {
    const auto separator = line.find(" - cgroup");
    if (separator == std::string::npos) continue;
    std::string unused, top, mount_point, type, options;
    std::istringstream(line) >> unused >> unused >> unused >> top >> mount_point;
    std::istringstream(line.substr(separator)) >> unused >> type >> unused >> options;
    const Version version = type == "cgroup2" ? Version::v2 : Version::v1;
    if (version == Version::v1 && !lists_cpu(options)) continue;

    // A container mounts only the groups under `top`. Each from there down to ours limits us.
    const fs::path descent = own_group(root, version).lexically_relative(unescape(top));
    if (descent.empty() || *descent.begin() == "..") continue;
    fs::path group = root / unescape(mount_point).relative_path();
    cores = std::min(cores, limit_of(group, version));
    for (const fs::path& name : descent) cores = std::min(cores, limit_of(group /= name, version));
  }
  return cores < unlimited ? std::optional(static_cast<int>(cores)) : std::nullopt;
}

}  // namespace genz
