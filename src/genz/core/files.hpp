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

  /// Finishes writing, so that commit() cannot then fail for want of room.
  void close();
  void commit();

 private:
  void check() const;

  std::filesystem::path path_;
  std::filesystem::path partial_;  ///< empty when `path_` is a pipe or a device
  std::ofstream stream_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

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
