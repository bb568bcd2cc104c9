#include "genz/core/files.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <random>
#include <system_error>
#include <utility>

#include "genz/core/error.hpp"

namespace genz {
namespace fs = std::filesystem;
namespace {

std::string last_error() {
  return std::generic_category().message(errno);
}

/// Whether a resolved path is /proc/PID/fd/N, to which /dev/stdout and /dev/fd/N lead.
bool names_descriptor(const fs::path& path) {
  return path.string().starts_with("/proc/") && path.parent_path().filename() == "fd";
}

/// Follows links, to a file that need not exist, but not past the name of a descriptor.
fs::path resolve(fs::path path) {
  constexpr int most_links = 40;  // as in the kernel
  for (int links = 0; links < most_links; ++links) {
    std::error_code error;
    const fs::path folder = fs::canonical(fs::absolute(path).parent_path(), error);
    if (error) break;
    path = folder / path.filename();
    if (names_descriptor(path) || !fs::is_symlink(path, error)) break;
    path = folder / fs::read_symlink(path);
  }
  return path;
}

/// The descriptor that a resolved path names, or the standard stream redirected to it; else −1.
int own_descriptor(const fs::path& path, const struct stat& file) {
  const int named = names_descriptor(path) ? std::stoi(path.filename()) : -1;
  for (const int descriptor : {named, STDOUT_FILENO, STDERR_FILENO}) {
    struct stat own{};
    if (fstat(descriptor, &own) == 0 && own.st_dev == file.st_dev && own.st_ino == file.st_ino)
      return descriptor;
  }
  return -1;
}

/// Gives a new file the owner, group, mode and access list of the one that it replaces, as far as
/// this user and this file system may.
void inherit_access(int descriptor, const fs::path& path, const struct stat& old) {
  const bool same_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                          fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
  constexpr const char* access_list = "system.posix_acl_access";
  std::string entries(XATTR_SIZE_MAX, '\0');
  const ssize_t size = getxattr(path.c_str(), access_list, entries.data(), entries.size());
  if (size > 0) {
    fsetxattr(descriptor, access_list, entries.data(), size, 0);
  } else {
    fremovexattr(descriptor, access_list);  // the folder may have given it one
  }
  // Another group must not gain what the old one was allowed.
  const mode_t group = same_group ? S_IRWXG : (old.st_mode & S_IRWXO) << 3;
  fchmod(descriptor, old.st_mode & (S_IRWXU | group | S_IRWXO));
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

std::string read_start(const fs::path& path, std::size_t count) {
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) return "";
  std::string start(count, '\0');
  std::ifstream stream(path, std::ios::binary);
  start.resize(stream.read(start.data(), std::ssize(start)).gcount());
  return start;
}

bool is_same_output(const fs::path& first, const fs::path& second) {
  std::error_code ignored;
  return resolve(first) == resolve(second) ||
         (fs::is_regular_file(first, ignored) && fs::equivalent(first, second, ignored));
}

AtomicFile::AtomicFile(const fs::path& path) : path_(resolve(path)) {
  const auto require = [&](bool succeeded) {
    if (!succeeded) throw InputError("cannot write {}: {}", path.string(), last_error());
  };
  struct stat old{};
  const bool exists = stat(path_.c_str(), &old) == 0;
  require(exists || errno == ENOENT);
  // A descriptor that the user left closed may have gone to another of our outputs since.
  if (exists && names_descriptor(path_) && fs::read_symlink(path_).extension() == ".partial")
    throw InputError("cannot write {}: it is not open", path.string());
  const bool regular = S_ISREG(old.st_mode);
  if (const int own = regular || S_ISSOCK(old.st_mode) ? own_descriptor(path_, old) : -1;
      own >= 0) {
    if ((fcntl(own, F_GETFL) & O_ACCMODE) == O_RDONLY)
      throw InputError("cannot write {}: it is open for reading only", path.string());
    // A copy shares the original's position, so that neither writes over the other.
    descriptor_ = fcntl(own, F_DUPFD_CLOEXEC, 0);
  } else if (names_descriptor(path_) || (exists && !regular)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else {
    // A rename would get round the file's write protection.
    require(!exists || faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS) == 0);
    // Process numbers would repeat among threads, and among machines that share the folder.
    partial_ = std::format("{}.{:x}.partial", path_.string(), std::random_device()());
    descriptor_ =
        open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
    if (exists && descriptor_ >= 0) inherit_access(descriptor_, path_, old);
  }
  require(descriptor_ >= 0);
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  std::error_code ignored;
  fs::remove(partial_, ignored);
}

void AtomicFile::write(std::string_view bytes) {
  constexpr std::size_t buffer_size = 1 << 16;
  buffer_ += bytes;
  if (buffer_.size() >= buffer_size) flush();
}

void AtomicFile::sync() {
  flush();
  check(partial_.empty() || fdatasync(descriptor_) == 0);
  close();
}

void AtomicFile::commit() {
  flush();
  close();
  if (!partial_.empty()) fs::rename(partial_, path_);
}

void AtomicFile::flush() {
  for (std::string_view rest = buffer_; !rest.empty();) {
    const ssize_t written = ::write(descriptor_, rest.data(), rest.size());
    check(written >= 0 || errno == EINTR);
    if (written > 0) rest.remove_prefix(written);
  }
  buffer_.clear();
}

void AtomicFile::close() {
  check(descriptor_ < 0 || ::close(std::exchange(descriptor_, -1)) == 0);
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

}  // namespace genz
