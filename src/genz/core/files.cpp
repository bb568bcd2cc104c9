#include "genz/core/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "genz/core/bundled.hpp"
#include "genz/core/error.hpp"
#include "genz/core/text.hpp"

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

std::vector<std::string> bundled_names(std::string_view folder) {
  std::vector<std::string> names;
  for (const BundledFile& file : bundled_files()) {
    const fs::path path(file.path);
    if (path.parent_path() == folder) names.push_back(path.stem());
  }
  return names;
}

Source read_source(std::string_view kind, const std::string& name) {
  const std::string folder = kind == "study" ? "studies" : std::string(kind) + "s";
  for (const BundledFile& file : bundled_files()) {
    const fs::path path(file.path);
    if (path.parent_path() == folder && path.stem() == name)
      return {name, std::string(file.content)};
  }
  if (std::error_code ignored; !fs::exists(name, ignored)) {
    throw InputError("'{}' is neither a file nor a built-in {}; {}", name, kind,
                     suggestion(name, bundled_names(folder)));
  }
  std::string text = read_file(name, 4 << 20);
  if (text.find('\0') != std::string::npos) {
    throw InputError("{} is not UTF-8 text; save it as UTF-8", name);
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return {name, text};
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
  check();
}

void AtomicFile::close() {
  if (stream_.is_open()) stream_.close();
  check();
}

void AtomicFile::commit() {
  close();
  if (!partial_.empty()) fs::rename(partial_, path_);
}

void AtomicFile::check() const {
  if (!stream_) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
  }
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

void remove_partial_files(const fs::path& path) {
  for (const fs::directory_entry& item : fs::directory_iterator(path.parent_path())) {
    const fs::path& entry = item.path();
    if (entry.extension() == ".partial" && entry.stem().stem() == path.filename())
      fs::remove(entry);
  }
}

FolderLock::FolderLock(const fs::path& folder, IfBusy if_busy) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw InputError("cannot create the folder {}: {}", folder.string(), error.message());
  descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0) throw InputError("cannot open {}: {}", folder.string(), last_error());
  if (flock(descriptor_, LOCK_EX | (if_busy == IfBusy::wait ? 0 : LOCK_NB)) != 0 &&
      errno == EWOULDBLOCK) {
    close(descriptor_);
    throw InputError("another run is writing to {}", folder.string());
  }
}

FolderLock::~FolderLock() {
  close(descriptor_);
}

}  // namespace genz
