#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "genz/core/error.hpp"
#include "genz/core/files.hpp"

namespace genz {
namespace fs = std::filesystem;

FolderLock::FolderLock(const fs::path& folder, IfBusy if_busy, const std::function<void()>& poll) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw InputError("cannot create the folder {}: {}", folder.string(), error.message());
  // A process that cannot write there can harm no other, and may still read a finished run.
  if (faccessat(AT_FDCWD, folder.c_str(), W_OK, AT_EACCESS) != 0 &&
      (errno == EROFS || errno == EACCES))
    return;

  // A blocking flock() would return without the lock on any signal that the process handles.
  for (path_ = fs::absolute(folder) / ".genz.lock"; !try_lock();) {
    if (if_busy == IfBusy::refuse)
      throw InputError("another run is writing to {}", folder.string());
    if (poll) poll();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

// NFS passes a lock on to its server only for a regular file that is open for writing.
bool FolderLock::try_lock() {
  while (true) {
    descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    struct stat locked{};
    struct stat named{};
    const bool taken = descriptor_ >= 0 && flock(descriptor_, LOCK_EX | LOCK_NB) == 0 &&
                       fstat(descriptor_, &locked) == 0 && stat(path_.c_str(), &named) == 0;
    const int cause = errno;
    if (taken && locked.st_ino == named.st_ino) return true;
    if (descriptor_ >= 0) close(descriptor_);

    // The last holder deleted the file after we had opened it, so a lock on it guards nothing.
    if (taken || (descriptor_ >= 0 && (cause == ENOENT || cause == ESTALE))) continue;
    if (cause == EWOULDBLOCK) return false;
    throw std::system_error(cause, std::generic_category(), "cannot lock " + path_.string());
  }
}

FolderLock::~FolderLock() {
  if (descriptor_ < 0) return;
  unlink(path_.c_str());
  close(descriptor_);
}

}  // namespace genz
