#include "genz/core/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "genz/app/library.hpp"
#include "support.hpp"

namespace {
thread_local std::function<void(const std::filesystem::path&)> on_sync;
thread_local std::function<int(int)> on_lock;  ///< gives an error number, or 0 to go on
}  // namespace

// No test can cut the power, but it can see which files are synced.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's name is reserved
extern "C" int fdatasync(int descriptor) {
  if (on_sync) on_sync(std::filesystem::read_symlink(std::format("/proc/self/fd/{}", descriptor)));
  return static_cast<int>(syscall(SYS_fdatasync, descriptor));
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): as above
extern "C" int flock(int descriptor, int operation) noexcept {
  errno = on_lock ? on_lock(descriptor) : 0;
  return errno != 0 ? -1 : static_cast<int>(syscall(SYS_flock, descriptor, operation));
}

namespace genz {
namespace {

TEST(FolderLock, PollsWhileItWaits) {
  const std::filesystem::path folder = testing::TempDir() + "genz-folder-lock";
  const FolderLock held(folder, FolderLock::IfBusy::refuse);
  const auto give_up = [] { throw InputError("enough"); };
  EXPECT_THAT([&] { FolderLock(folder, FolderLock::IfBusy::wait, give_up); },
              refuses_with("enough"));
}

TEST(FolderLock, IsNotHeldWhenLockingFails) {
  const std::filesystem::path folder = testing::TempDir() + "genz-failed-lock";
  on_lock = [](int /*descriptor*/) { return ENOLCK; };
  EXPECT_THAT([&] { FolderLock(folder, FolderLock::IfBusy::wait); },
              testing::ThrowsMessage<std::system_error>(testing::HasSubstr("cannot lock")));
  on_lock = nullptr;
  std::filesystem::remove_all(folder);
}

TEST(FolderLock, LocksAWritableFileAsNfsRequiresAndOutlivesItsDeletion) {
  const std::filesystem::path folder = testing::TempDir() + "genz-nfs-lock";
  std::optional<FolderLock> first(std::in_place, folder, FolderLock::IfBusy::refuse);
  on_lock = [&](int descriptor) {
    first.reset();  // between the second one's open() and its flock()
    return (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY ? EBADF : 0;
  };
  {
    const FolderLock second(folder, FolderLock::IfBusy::refuse);
    on_lock = nullptr;
    EXPECT_THAT([&] { FolderLock(folder, FolderLock::IfBusy::refuse); },
                refuses_with("another run"));
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder));
  std::filesystem::remove_all(folder);
}

TEST(AtomicFile, LeavesTheOldFileUntilCommitted) {
  const std::filesystem::path path = testing::TempDir() + "genz-atomic-file";
  write_file(path, "old");
  {
    AtomicFile file(path);
    file.write("new");
  }
  EXPECT_EQ(read_file(path), "old");
  write_file(path, "new");
  EXPECT_EQ(read_file(path), "new");
  std::filesystem::remove(path);
}

TEST(AtomicFile, ARunsFilesReachTheDiskBeforeTheyTakeTheirNames) {
  const std::filesystem::path folder = testing::TempDir() + "genz-synced-run";
  std::filesystem::remove_all(folder);
  std::map<std::string, std::string> synced;
  on_sync = [&](const std::filesystem::path& partial) {
    const std::filesystem::path name = partial.stem().stem();
    EXPECT_FALSE(std::filesystem::exists(folder / name)) << name;
    synced[name] = read_file(partial);
  };
  find_method("genz").train({*load_world("letter"), "quick", {"decisions=1"}}, {.folder = folder});
  on_sync = nullptr;

  EXPECT_EQ(synced.size(), 3);
  for (const auto& file : std::filesystem::directory_iterator(folder))
    EXPECT_TRUE(synced[file.path().filename()] == read_file(file.path())) << file.path();
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace genz
