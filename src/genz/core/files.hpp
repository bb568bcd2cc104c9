#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace genz {

/// A whole file. Throws InputError if it cannot be read or is larger than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit = 1 << 30);

/// Up to `count` bytes from the start of a regular file. It is empty for anything else.
std::string read_start(const std::filesystem::path& path, std::size_t count);

/// Whether two outputs would end up in one file, which need not exist yet.
bool is_same_output(const std::filesystem::path& first, const std::filesystem::path& second);

/// A file that appears whole on commit(), or not at all. It keeps the permissions of the file that
/// it replaces, and a symbolic link to it stays a link.
///
/// What cannot be replaced is written in place: a pipe, a device, a descriptor such as /dev/fd/3,
/// and the file to which standard output or standard error goes.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);

  /// Finishes writing, all the way to the disk. Then commit() cannot fail for want of room, and a
  /// power cut cannot leave the name on an empty file.
  void sync();
  void commit();

 private:
  void flush();
  void close();
  void check(bool succeeded) const;

  std::filesystem::path path_;
  std::filesystem::path partial_;  ///< empty when `path_` is written in place
  int descriptor_ = -1;
  std::string buffer_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// The same with a sync(), for a file that later commands trust and do not make again.
void store_file(const std::filesystem::path& path, std::string_view bytes);

/// Deletes what killed processes left of their attempts at this file. Hold the folder's lock.
void remove_partial_files(const std::filesystem::path& path);

/// Creates a folder and keeps other processes out of it while this object lives, through a lock
/// file that it deletes again. A file system that cannot lock is an error.
class FolderLock {
 public:
  enum class IfBusy : bool { wait, refuse };

  /// While it waits, it calls `poll`, which may throw.
  FolderLock(const std::filesystem::path& folder, IfBusy if_busy,
             const std::function<void()>& poll = {});
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  /// False if another holds the lock.
  bool try_lock();

  std::filesystem::path path_;
  int descriptor_ = -1;
};

}  // namespace genz
