#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>

namespace genz {

/// A whole file. Throws InputError if it cannot be read or is larger than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit = 1 << 30);

/// A file that appears whole on commit(), or not at all.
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
  void close();
  void check(bool succeeded) const;

  std::filesystem::path path_;
  std::filesystem::path partial_;  ///< empty when `path_` is a pipe or a device
  std::ofstream stream_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// The same with a sync(), for a file that later commands trust and do not make again.
void store_file(const std::filesystem::path& path, std::string_view bytes);

/// Deletes what killed processes left of their attempts at this file. Hold the folder's lock.
void remove_partial_files(const std::filesystem::path& path);

/// Creates a folder and keeps other processes out of it while this object lives.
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
  int descriptor_ = -1;
};

}  // namespace genz
