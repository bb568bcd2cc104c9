#include "genz/core/cgroup.hpp"

#include <unistd.h>

#include <map>

#include "support.hpp"

namespace genz {
namespace {

namespace fs = std::filesystem;

const std::string unified = "30 24 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

/// The quota on a machine with these mounts, these groups for the process, and these files.
std::optional<int> quota_with(const std::string& mounts, const std::string& groups,
                              std::map<std::string, std::string> files) {
  const fs::path root = testing::TempDir() + "genz-cgroup-" + std::to_string(getpid());
  files["proc/self/mountinfo"] = "24 1 8:1 / / rw - ext4 /dev/sda1 rw\n" + mounts;
  files["proc/self/cgroup"] = groups;
  for (const auto& [name, text] : files) {
    fs::create_directories((root / name).parent_path());
    write_file(root / name, text);
  }
  const std::optional<int> quota = cpu_quota(root);
  fs::remove_all(root);
  return quota;
}

TEST(CpuQuota, IsRoundedUpToWholeCores) {
  EXPECT_EQ(quota_with(unified, "0::/\n", {{"cg/cpu.max", "200000 100000\n"}}), 2);
  EXPECT_EQ(quota_with(unified, "0::/\n", {{"cg/cpu.max", "125000 50000\n"}}), 3);
  EXPECT_EQ(quota_with(unified, "0::/\n", {{"cg/cpu.max", "1000 100000\n"}}), 1);
}

TEST(CpuQuota, IsEmptyWhereNothingSetsOne) {
  EXPECT_EQ(quota_with(unified, "0::/a\n", {{"cg/a/cpu.max", "max 100000\n"}}), std::nullopt);
  EXPECT_EQ(quota_with(unified, "0::/a\n", {{"cg/b/cpu.max", "1000 1000\n"}}), std::nullopt);
  EXPECT_EQ(quota_with("", "", {}), std::nullopt);
}

TEST(CpuQuota, IsTheLeastOfTheNestedGroups) {
  const std::map<std::string, std::string> files{{"cg/a/cpu.max", "3000 1000\n"},
                                                 {"cg/a/b/cpu.max", "max 1000\n"},
                                                 {"cg/a/b/wide/cpu.max", "8000 1000\n"},
                                                 {"cg/a/b/narrow/cpu.max", "2000 1000\n"}};
  EXPECT_EQ(quota_with(unified, "0::/a/b/wide\n", files), 3);
  EXPECT_EQ(quota_with(unified, "0::/a/b/narrow\n", files), 2);
}

TEST(CpuQuota, ComesFromTheCpuControllerOfVersionOne) {
  const std::string mounts = unified + "31 24 0:27 / /set rw - cgroup cgroup rw,cpuset\n" +
                             "32 24 0:28 / /cpu rw - cgroup cgroup rw,cpu,cpuacct\n";
  EXPECT_EQ(quota_with(mounts, "5:cpuset:/other\n4:cpu,cpuacct:/a/b\n0::/\n",
                       {{"cpu/a/cpu.cfs_quota_us", "400000\n"},
                        {"cpu/a/cpu.cfs_period_us", "100000\n"},
                        {"cpu/a/b/cpu.cfs_quota_us", "-1\n"},
                        {"cpu/a/b/cpu.cfs_period_us", "100000\n"}}),
            4);
}

TEST(CpuQuota, IsFoundInAContainerThatMountsOnlyItsOwnGroups) {
  const std::string mount = R"(30 24 0:26 /pods/a\134x2db /my\040cg ro - cgroup2 cgroup2 rw)";
  const std::map<std::string, std::string> files{{"my cg/cpu.max", "5000 1000\n"},
                                                 {"my cg/job:1/cpu.max", "2000 1000\n"}};
  EXPECT_EQ(quota_with(mount, "0::/pods/a\\x2db\n", files), 5);
  EXPECT_EQ(quota_with(mount, "0::/pods/a\\x2db/job:1\n", files), 2);
  EXPECT_EQ(quota_with(mount, "0::/pods/other\n", files), std::nullopt);
}

}  // namespace
}  // namespace genz
