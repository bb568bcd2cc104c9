#include "genz/core/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <system_error>
#include <thread>

#include "genz/core/error.hpp"

namespace genz {
namespace fs = std::filesystem;
namespace {

std::string last_error() {
  return std::generic_category().message(errno);
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
  std::ifstream stream(path, std::ios::binary);
  std::string content;
  std::array<char, 1 << 16> block{};
  while (stream && content.size() <= limit) {
    stream.read(block.data(), block.size());
    content.append(block.data(), stream.gcount());
  }
  if (content.size() > limit) {
    throw InputError("{} is larger than the limit of {} MiB", path.string(), limit >> 20);
  }
  if (!stream.eof()) throw InputError("cannot read {}: {}", path.string(), last_error());
  return content;
}

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
  std::error_code ignored;
  if (fs::is_regular_file(path, ignored)) path_ = fs::canonical(path);
  if (fs::is_regular_file(path, ignored) || !fs::exists(path, ignored)) {
    partial_ = std::format("{}.{}.partial", path_.string(), getpid());
  }
  stream_.open(partial_.empty() ? path_ : partial_, std::ios::binary);
  if (!stream_) throw InputError("cannot write {}: {}", path.string(), last_error());
}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  fs::remove(partial_, ignored);
}

void AtomicFile::write(std::string_view bytes) {
  stream_ << bytes;
  check(stream_.good());
}

void AtomicFile::sync() {
  close();
  if (partial_.empty()) return;
  const int descriptor = open(partial_.c_str(), O_WRONLY | O_CLOEXEC);
  check(descriptor >= 0);
  const bool synced = fdatasync(descriptor) == 0;
  check(::close(descriptor) == 0 && synced);
}

void AtomicFile::commit() {
  close();
  if (!partial_.empty()) fs::rename(partial_, path_);
}

void AtomicFile::close() {
  if (stream_.is_open()) stream_.close();
  check(stream_.good());
}

void AtomicFile::check(bool succeeded) const {
  if (!succeeded) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
  }
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

void store_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.sync();
  file.commit();
}

void remove_partial_files(const fs::path& path) {
  for (const fs::directory_entry& item : fs::directory_iterator(path.parent_path())) {
    const fs::path& entry = item.path();
    if (entry.extension() == ".partial" && entry.stem().stem() == path.filename())
      fs::remove(entry);
  }
}

FolderLock::FolderLock(const fs::path& folder, IfBusy if_busy, const std::function<void()>& poll) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw InputError("cannot create the folder {}: {}", folder.string(), error.message());
  descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0) throw InputError("cannot open {}: {}", folder.string(), last_error());
  try {
    // A blocking flock() would return without the lock on any signal that the process handles.
    while (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      if (if_busy == IfBusy::refuse)
        throw InputError("another run is writing to {}", folder.string());
      if (poll) poll();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  } catch (...) {
    close(descriptor_);
    throw;
  }
}

FolderLock::~FolderLock() {
  close(descriptor_);
}

}  // namespace genz
